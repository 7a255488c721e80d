// Running sums along the rows, then down the columns.
func.func @integral_image(%src: memref<307x401xi8>, %dst: memref<307x401xi32>) {
  %c0 = arith.constant 0 : i32
  affine.for %i = 0 to 307 {
    %0 = affine.for %j = 0 to 401 iter_args(%j_acc = %c0) -> (i32) {
      %1 = affine.load %src[%i, %j] : memref<307x401xi8>
      %2 = arith.extui %1 : i8 to i32
      %3 = arith.addi %j_acc, %2 : i32
      affine.store %3, %dst[%i, %j] : memref<307x401xi32>
      affine.yield %3 : i32
    }
  }
  affine.for %i = 1 to 307 {
    affine.for %j = 0 to 401 {
      %4 = affine.load %dst[%i, %j] : memref<307x401xi32>
      %5 = affine.load %dst[%i - 1, %j] : memref<307x401xi32>
      %6 = arith.addi %4, %5 : i32
      affine.store %6, %dst[%i, %j] : memref<307x401xi32>
    }
  }
  return
}
