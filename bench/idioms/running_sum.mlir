// An integer prefix sum.
func.func @running_sum(%x: memref<50000xi32>, %y: memref<50000xi32>) {
  %c0 = arith.constant 0 : i32
  %r3 = affine.for %i1 = 0 to 50000 iter_args(%a2 = %c0) -> (i32) {
    %v4 = affine.load %x[%i1] : memref<50000xi32>
    %v5 = arith.addi %a2, %v4 : i32
    affine.store %v5, %y[%i1] : memref<50000xi32>
    affine.yield %v5 : i32
  }
  return
}
