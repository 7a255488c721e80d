// Arguments in the scratchpad are used in place.
// RUN: sluice check %s --sim iss --scratchpad 4096 | FileCheck %s
// CHECK: PASS
// CHECK: DRAM 0 bytes by DMA, 0 direct accesses

// RUN: not sluice check %s --sim iss --target tiny 2>&1 | FileCheck %s --check-prefix=FULL
// FULL: error: arg1 takes 20000 bytes, and only {{[0-9]+}} of the scratchpad are left for it
func.func @square(%x: memref<5000xf32, 1>, %y: memref<5000xf32, 1>) {
  affine.for %i = 0 to 5000 {
    %0 = affine.load %x[%i] : memref<5000xf32, 1>
    %1 = arith.mulf %0, %0 : f32
    affine.store %1, %y[%i] : memref<5000xf32, 1>
  }
  return
}
