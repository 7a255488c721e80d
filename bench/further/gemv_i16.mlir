// y = transpose(a) * x on 16-bit data with 32-bit sums.
func.func @gemv_i16(%a: memref<701x463xi16>, %x: memref<701xi16>, %y: memref<463xi32>) {
  %c0 = arith.constant 0 : i32
  affine.for %j = 0 to 463 {
    %0 = affine.for %i = 0 to 701 iter_args(%i_acc = %c0) -> (i32) {
      %1 = affine.load %a[%i, %j] : memref<701x463xi16>
      %2 = arith.extsi %1 : i16 to i32
      %3 = affine.load %x[%i] : memref<701xi16>
      %4 = arith.extsi %3 : i16 to i32
      %5 = arith.muli %2, %4 : i32
      %6 = arith.addi %i_acc, %5 : i32
      affine.yield %6 : i32
    }
    affine.store %0, %y[%j] : memref<463xi32>
  }
  return
}
