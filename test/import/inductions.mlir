// RUN: sluice-opt %s --import | FileCheck %s
// RUN: sluice check %s --sim iss

// A position that two loops pass along becomes a subscript of their counters.
// CHECK: affine.for %[[I:.*]] = 0 to 10 {
// CHECK: affine.for %[[J:.*]] = 0 to 7 {
// CHECK: affine.load %arg0[%[[J]] * 2 + %[[I]] * 17 + 1]
func.func @walk(%x: memref<200xf32>, %y: memref<10x7xf32>) -> i32 {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c3 = arith.constant 3 : i32
  %end = affine.for %i = 0 to 10 iter_args(%row = %c1) -> i32 {
    %past = affine.for %j = 0 to 7 iter_args(%at = %row) -> i32 {
      %index = arith.index_cast %at : i32 to index
      %v = memref.load %x[%index] : memref<200xf32>
      affine.store %v, %y[%i, %j] : memref<10x7xf32>
      %next = arith.addi %at, %c2 : i32
      affine.yield %next : i32
    }
    %gap = arith.addi %c3, %past : i32
    affine.yield %gap : i32
  }
  return %end : i32
}
