// RUN: sluice-opt %s --overlap --cse | FileCheck %s

// CHECK-LABEL: @fetched_and_written_back
// CHECK: %[[SLOTS:.*]] = sluice.buffer : memref<3x8xi32, strided<[8, 1]>, 1>
// CHECK: %[[TAGS:.*]] = sluice.buffer : memref<3xi32, 2>
// The first tile is fetched before the loops.
// CHECK: sluice.transfer %arg0[%c0,
// CHECK: scf.for %[[I:.*]] = %c0
// CHECK:   scf.for %[[J:.*]] = %c0
// CHECK:     %[[SLOT:.*]] = arith.remui
// CHECK:     %[[NEXT:.*]] = arith.remui
// The next tile may be in the next row, and its slot must have been written back.
// CHECK:     %[[NEXT_J:.*]] = arith.select
// CHECK:     %[[NEXT_I:.*]] = arith.addi %[[I]]
// CHECK:     scf.if
// CHECK:       sluice.wait %[[TAGS]][%[[NEXT]]]
// CHECK:       sluice.transfer %arg0[%[[NEXT_I]], {{.*}} tag %[[TAGS]][%[[NEXT]]]
// CHECK:     sluice.wait %[[TAGS]][%[[SLOT]]]
// CHECK:     %[[VIEW:.*]] = sluice.slot %[[SLOTS]][%[[SLOT]]]
// CHECK:     memref.store %arg1, %[[VIEW]]
// CHECK:     sluice.transfer %[[VIEW]]{{.*}} to %arg0[%[[I]], {{.*}} tag %[[TAGS]][%[[SLOT]]]
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-COUNT-3: sluice.wait %[[TAGS]]
func.func @fetched_and_written_back(%a: memref<4x32xi32>, %v: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %tile = sluice.buffer {sluice.slots = 3} : memref<8xi32, 1>
  %tag = sluice.buffer : memref<1xi32, 2>
  scf.for %i = %c0 to %c4 step %c1 {
    scf.for %j = %c0 to %c4 step %c1 {
      %at = arith.muli %j, %c8 : index
      sluice.transfer %a[%i, %at] to %tile[%c0] sizes [%c8] tag %tag[%c0]
          : memref<4x32xi32>, memref<8xi32, 1>, memref<1xi32, 2>
      sluice.wait %tag[%c0] : memref<1xi32, 2>
      memref.store %v, %tile[%c1] : memref<8xi32, 1>
      sluice.transfer %tile[%c0] to %a[%i, %at] sizes [%c8] tag %tag[%c0]
          : memref<8xi32, 1>, memref<4x32xi32>, memref<1xi32, 2>
      sluice.wait %tag[%c0] : memref<1xi32, 2>
    }
  }
  return
}

// CHECK-LABEL: @one_slot_stays_blocking
// CHECK: scf.for
// CHECK-NEXT: sluice.transfer
// CHECK-NEXT: sluice.wait
func.func @one_slot_stays_blocking(%a: memref<32xi32>) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %c32 = arith.constant 32 : index
  %tile = sluice.buffer : memref<8xi32, 1>
  %tag = sluice.buffer : memref<1xi32, 2>
  scf.for %i = %c0 to %c32 step %c8 {
    sluice.transfer %a[%i] to %tile[%c0] sizes [%c8] tag %tag[%c0]
        : memref<32xi32>, memref<8xi32, 1>, memref<1xi32, 2>
    sluice.wait %tag[%c0] : memref<1xi32, 2>
  }
  return
}

// %weights is never written, so its fetch starts under the first loop. %data must wait for it.
// CHECK-LABEL: @constants_are_fetched_under_the_step_before
// CHECK: sluice.transfer %arg0
// CHECK: sluice.transfer %arg1
// CHECK: scf.for
// CHECK: sluice.transfer {{.*}} to %arg0
// CHECK: sluice.transfer %arg0
func.func @constants_are_fetched_under_the_step_before(%data: memref<8xi32>, %weights: memref<8xi32>, %v: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %tag = sluice.buffer : memref<1xi32, 2>
  %first = sluice.buffer {sluice.slots = 1} : memref<8xi32, 1>
  sluice.transfer %data[%c0] to %first[%c0] sizes [%c8] tag %tag[%c0] : memref<8xi32>, memref<8xi32, 1>, memref<1xi32, 2>
  sluice.wait %tag[%c0] : memref<1xi32, 2>
  scf.for %i = %c0 to %c8 step %c1 {
    memref.store %v, %first[%i] : memref<8xi32, 1>
  }
  sluice.transfer %first[%c0] to %data[%c0] sizes [%c8] tag %tag[%c0] : memref<8xi32, 1>, memref<8xi32>, memref<1xi32, 2>
  sluice.wait %tag[%c0] : memref<1xi32, 2>
  %later = sluice.buffer : memref<1xi32, 2>
  %second = sluice.buffer {sluice.slots = 1} : memref<8xi32, 1>
  %third = sluice.buffer {sluice.slots = 1} : memref<8xi32, 1>
  %own = sluice.buffer : memref<1xi32, 2>
  sluice.transfer %data[%c0] to %second[%c0] sizes [%c8] tag %later[%c0] : memref<8xi32>, memref<8xi32, 1>, memref<1xi32, 2>
  sluice.transfer %weights[%c0] to %third[%c0] sizes [%c8] tag %own[%c0] : memref<8xi32>, memref<8xi32, 1>, memref<1xi32, 2>
  sluice.wait %later[%c0] : memref<1xi32, 2>
  sluice.wait %own[%c0] : memref<1xi32, 2>
  return
}
