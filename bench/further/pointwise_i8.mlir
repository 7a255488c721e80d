// A 1x1 convolution on bytes, with a shift and a clamp.
func.func @pointwise_i8(%a: memref<1073x56xi8>, %w: memref<56x44xi8>, %o: memref<1073x44xi8>) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 9 : i32
  %c2 = arith.constant 127 : i32
  affine.for %i = 0 to 1073 {
    affine.for %m = 0 to 44 {
      %0 = affine.for %c = 0 to 56 iter_args(%c_acc = %c0) -> (i32) {
        %1 = affine.load %a[%i, %c] : memref<1073x56xi8>
        %2 = arith.extsi %1 : i8 to i32
        %3 = affine.load %w[%c, %m] : memref<56x44xi8>
        %4 = arith.extsi %3 : i8 to i32
        %5 = arith.muli %2, %4 : i32
        %6 = arith.addi %c_acc, %5 : i32
        affine.yield %6 : i32
      }
      %7 = arith.shrsi %0, %c1 : i32
      %8 = arith.maxsi %7, %c0 : i32
      %9 = arith.minsi %8, %c2 : i32
      %10 = arith.trunci %9 : i32 to i8
      affine.store %10, %o[%i, %m] : memref<1073x44xi8>
    }
  }
  return
}
