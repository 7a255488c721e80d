// RUN: sluice-opt %s --import --narrow | FileCheck %s
// The loop may be shorter than its delay, as long, or longer.
// RUN: sluice check %s 0 0 --sim iss
// RUN: sluice check %s 1 1 --sim iss
// RUN: sluice check %s 2 2 --sim iss
// RUN: sluice check %s 3 3 --sim iss
// RUN: sluice check %s 5000 5000 --sim iss --scratchpad 4KiB

// The counter needs no place in any loop, and the long loop carries only the sum.
// CHECK: affine.for {{.*}} to min {{.*}} -> (i32, i32, i32)
// CHECK: affine.for %{{.*}} = 2 to {{.*}} -> (i32) {
func.func @filter(%x: memref<?xi32>, %y: memref<?xi32>, %a: i32, %b: i32) -> (i32, i32, i32, i32) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %x, %c0 : memref<?xi32>
  %r:4 = affine.for %i = 0 to %n iter_args(%last = %a, %older = %b, %sum = %a, %phase = %b)
      -> (i32, i32, i32, i32) {
    %v = affine.load %x[%i] : memref<?xi32>
    %0 = arith.muli %v, %last : i32
    %1 = arith.subi %0, %older : i32
    %2 = arith.xori %1, %phase : i32
    affine.store %2, %y[%i] : memref<?xi32>
    %3 = arith.addi %sum, %2 : i32
    %4 = arith.subi %phase, %a : i32
    affine.yield %v, %last, %3, %4 : i32, i32, i32, i32
  }
  return %r#0, %r#1, %r#2, %r#3 : i32, i32, i32, i32
}
