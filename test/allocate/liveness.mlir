// RUN: sluice-opt %s --allocate | FileCheck %s

!line = memref<64xi32, 1>
!tags = memref<2xi32, 2>

// CHECK-LABEL: @disjoint_lifetimes_share
// CHECK-SAME: sluice.buffer_bytes = 256
func.func @disjoint_lifetimes_share(%x: i32) {
  %a = sluice.buffer : !line
  %b = sluice.buffer : !line
  affine.store %x, %a[0] : !line
  affine.store %x, %b[0] : !line
  return
}

// CHECK-LABEL: @aligned_and_tight
// CHECK-SAME: sluice.buffer_bytes = 21
// CHECK: at 8 : memref<5xi8, 1>
// CHECK: at 16 : memref<1xi16, 1>
// CHECK: at 0 : memref<1xf64, 1>
func.func @aligned_and_tight() {
  %a = sluice.buffer : memref<5xi8, 1>
  %b = sluice.buffer : memref<1xi16, 1>
  %c = sluice.buffer : memref<1xf64, 1>
  %e = sluice.buffer : memref<1xi8, 1>
  affine.for %i = 0 to 2 {
    %0 = affine.load %a[0] : memref<5xi8, 1>
    %1 = affine.load %b[0] : memref<1xi16, 1>
    %2 = affine.load %c[0] : memref<1xf64, 1>
    %3 = affine.load %e[0] : memref<1xi8, 1>
  }
  return
}

// CHECK-LABEL: @loop_keeps_outer_buffers
// CHECK-SAME: sluice.buffer_bytes = 768
func.func @loop_keeps_outer_buffers(%x: i32) {
  %a = sluice.buffer : memref<2x64xi32, 1>
  %c1 = arith.constant 1 : index
  %slot = sluice.slot %a[%c1] : memref<2x64xi32, 1> to !line
  affine.for %i = 0 to 4 {
    %b = sluice.buffer : !line
    affine.store %x, %slot[0] : !line
    affine.store %x, %b[0] : !line
  }
  return
}

// CHECK-LABEL: @inner_buffers_die_at_the_back_edge
// CHECK-SAME: sluice.buffer_bytes = 256
func.func @inner_buffers_die_at_the_back_edge(%in: memref<64xi32>, %x: i32, %n: index, %t: index) {
  %c0 = arith.constant 0 : index
  affine.for %i = 0 to 4 {
    %a = sluice.buffer : !line
    %b = sluice.buffer : !line
    %tags = sluice.buffer : !tags
    affine.store %x, %a[0] : !line
    affine.for %j = 0 to 2 {
      sluice.transfer %in[%c0] to %b[%c0] sizes [%n] tag %tags[%j] : memref<64xi32>, !line, !tags
    }
    sluice.wait %tags[%t] : !tags
  }
  return
}

// CHECK-LABEL: @in_flight_across_the_back_edge
// CHECK-SAME: sluice.buffer_bytes = 512
func.func @in_flight_across_the_back_edge(%out: memref<64xi32>, %x: i32, %n: index) {
  %c0 = arith.constant 0 : index
  %tags = sluice.buffer : !tags
  affine.for %i = 0 to 4 {
    %a = sluice.buffer : !line
    %b = sluice.buffer : !line
    affine.store %x, %a[0] : !line
    sluice.wait %tags[%c0] : !tags
    sluice.transfer %b[%c0] to %out[%c0] sizes [%n] tag %tags[%c0] : !line, memref<64xi32>, !tags
  }
  sluice.wait %tags[%c0] : !tags
  return
}

// The wait on tag 1 does not free %a; the wait on tag 0 does.
// CHECK-LABEL: @live_until_its_own_wait
// CHECK-SAME: sluice.buffer_bytes = 512
// CHECK: "a" at 0
// CHECK: "b" at 256
// CHECK: "c" at 0
func.func @live_until_its_own_wait(%out: memref<64xi32>, %x: i32, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %tags = sluice.buffer : !tags
  %a = sluice.buffer "a" : !line
  %b = sluice.buffer "b" : !line
  %c = sluice.buffer "c" : !line
  sluice.transfer %a[%c0] to %out[%c0] sizes [%n] tag %tags[%c0] : !line, memref<64xi32>, !tags
  sluice.wait %tags[%c1] : !tags
  affine.store %x, %b[0] : !line
  sluice.wait %tags[%c0] : !tags
  affine.store %x, %c[0] : !line
  sluice.wait %tags[%c1] : !tags
  return
}
