// RUN: sluice-opt %s --vectorize --cse --split-input-file | FileCheck %s

// Two rows share each load of %b, and their sums stay in registers through the inner loop.
// CHECK-LABEL: @jammed_rows
// CHECK-COUNT-2: sluice.load %arg2
// CHECK: scf.for {{.*}} -> (vector<32xf32>, vector<32xf32>) {
// CHECK:   %[[ROW:.*]] = sluice.load %arg1
// CHECK-NOT: sluice.load
// CHECK-COUNT-2: sluice.lanewise "math.fma"(%{{.*}}, %[[ROW]], %arg{{[0-9]+}})
// CHECK-NEXT: scf.yield
// CHECK-COUNT-2: sluice.store
func.func @jammed_rows(%a: memref<2x9xf32, 1>, %b: memref<9x20xf32, 1>, %c: memref<2x20xf32, 1>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c9 = arith.constant 9 : index
  %c20 = arith.constant 20 : index
  scf.for %j = %c0 to %c20 step %c1 {
    scf.for %i = %c0 to %c2 step %c1 {
      scf.for %k = %c0 to %c9 step %c1 {
        %x = memref.load %a[%i, %k] : memref<2x9xf32, 1>
        %y = memref.load %b[%k, %j] : memref<9x20xf32, 1>
        %old = memref.load %c[%i, %j] : memref<2x20xf32, 1>
        %new = math.fma %x, %y, %old : f32
        memref.store %new, %c[%i, %j] : memref<2x20xf32, 1>
      } {sluice.most_trips = 9}
    } {sluice.jam = 2, sluice.most_trips = 2, sluice.trips = array<i64: 2>}
  } {sluice.lanes = 32, sluice.most_trips = 20, sluice.trips = array<i64: 20>}
  return
}

// -----

// The last strip is shorter, and the lanes past it keep their partial maxima.
// CHECK-LABEL: @reduction_with_a_tail
// CHECK: %[[LANES:.*]] = scf.for {{.*}} iter_args(%[[SO_FAR:.*]] =
// CHECK:   %[[LENGTH:.*]] = arith.minsi
// CHECK:   sluice.lanewise "arith.maxsi"{{.*}} length %[[LENGTH]] keep %[[SO_FAR]]
// CHECK: sluice.reduce "arith.maxsi" %[[LANES]]
func.func @reduction_with_a_tail(%x: memref<45xi32, 1>, %most: memref<i32, 1>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c45 = arith.constant 45 : index
  scf.for %i = %c0 to %c45 step %c1 {
    %old = memref.load %most[] : memref<i32, 1>
    %v = memref.load %x[%i] : memref<45xi32, 1>
    %new = arith.maxsi %old, %v : i32
    memref.store %new, %most[] : memref<i32, 1>
  } {sluice.lanes = 16, sluice.reduces, sluice.most_trips = 45}
  return
}

// -----

// CHECK-LABEL: @condition_becomes_a_mask_and_a_lookup_a_gather
// CHECK: %[[MASK:.*]] = sluice.lanewise "arith.cmpi"
// CHECK: %[[FOUND:.*]] = sluice.gather %arg1{{.*}} mask %[[MASK]]
// CHECK: sluice.store %[[FOUND]] {{.*}} mask %[[MASK]]
func.func @condition_becomes_a_mask_and_a_lookup_a_gather(%keys: memref<16xi32, 1>, %table: memref<9xi32, 1>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %size = arith.constant 9 : i32
  scf.for %i = %c0 to %c16 step %c1 {
    %key = memref.load %keys[%i] : memref<16xi32, 1>
    %known = arith.cmpi ult, %key, %size : i32
    scf.if %known {
      %at = arith.index_cast %key : i32 to index
      %v = memref.load %table[%at] : memref<9xi32, 1>
      memref.store %v, %keys[%i] : memref<16xi32, 1>
    }
  } {sluice.lanes = 16, sluice.most_trips = 16}
  return
}

// -----

// CHECK-LABEL: @interleaved_bytes_are_one_segment_load
// CHECK: sluice.load %arg0{{.*}} -> vector<64xi8>, vector<64xi8>
// CHECK-NOT: sluice.load
func.func @interleaved_bytes_are_one_segment_load(%pairs: memref<64x2xi8, 1>, %sums: memref<64xi8, 1>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  scf.for %i = %c0 to %c64 step %c1 {
    %left = memref.load %pairs[%i, %c0] : memref<64x2xi8, 1>
    %right = memref.load %pairs[%i, %c1] : memref<64x2xi8, 1>
    %sum = arith.addi %left, %right : i8
    memref.store %sum, %sums[%i] : memref<64xi8, 1>
  } {sluice.lanes = 64, sluice.most_trips = 64}
  return
}

// -----

// CHECK-LABEL: @type_without_lanes_stays_scalar
// CHECK: arith.muli {{.*}} : i64
func.func @type_without_lanes_stays_scalar(%x: memref<16xi64, 1>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  scf.for %i = %c0 to %c16 step %c1 {
    %v = memref.load %x[%i] : memref<16xi64, 1>
    %square = arith.muli %v, %v : i64
    memref.store %square, %x[%i] : memref<16xi64, 1>
  } {sluice.lanes = 16, sluice.most_trips = 16}
  return
}

// -----

// CHECK-LABEL: @fetches_start_and_end_in_the_order_of_need
// CHECK: sluice.transfer %arg1
// CHECK: sluice.transfer %arg0
// CHECK: sluice.wait
// CHECK-NEXT: memref.load
// CHECK-NEXT: sluice.wait
// CHECK-NEXT: memref.load
func.func @fetches_start_and_end_in_the_order_of_need(%a: memref<i32>, %b: memref<i32>, %zero: index) -> (i32, i32) {
  %tagA = sluice.buffer : memref<1xi32, 2>
  %tagB = sluice.buffer : memref<1xi32, 2>
  %nearA = sluice.buffer : memref<i32, 1>
  %nearB = sluice.buffer : memref<i32, 1>
  sluice.transfer %a[] to %nearA[] sizes [] tag %tagA[%zero] : memref<i32>, memref<i32, 1>, memref<1xi32, 2>
  sluice.transfer %b[] to %nearB[] sizes [] tag %tagB[%zero] : memref<i32>, memref<i32, 1>, memref<1xi32, 2>
  sluice.wait %tagA[%zero] : memref<1xi32, 2>
  sluice.wait %tagB[%zero] : memref<1xi32, 2>
  %first = memref.load %nearB[] : memref<i32, 1>
  %second = memref.load %nearA[] : memref<i32, 1>
  return %first, %second : i32, i32
}
