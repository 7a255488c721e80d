// Blends two 8-bit images by a third.
func.func @alpha_blend(%a: memref<499x601xi8>, %b: memref<499x601xi8>, %alpha: memref<499x601xi8>, %dst: memref<499x601xi8>) {
  %c0 = arith.constant 255 : i32
  %c1 = arith.constant 128 : i32
  %c2 = arith.constant 8 : i32
  affine.for %i = 0 to 499 {
    affine.for %j = 0 to 601 {
      %0 = affine.load %alpha[%i, %j] : memref<499x601xi8>
      %1 = arith.extui %0 : i8 to i32
      %2 = affine.load %a[%i, %j] : memref<499x601xi8>
      %3 = arith.extui %2 : i8 to i32
      %4 = arith.muli %3, %1 : i32
      %5 = affine.load %b[%i, %j] : memref<499x601xi8>
      %6 = arith.extui %5 : i8 to i32
      %7 = arith.subi %c0, %1 : i32
      %8 = arith.muli %6, %7 : i32
      %9 = arith.addi %4, %8 : i32
      %10 = arith.addi %9, %c1 : i32
      %11 = arith.shrsi %10, %c2 : i32
      %12 = arith.trunci %11 : i32 to i8
      affine.store %12, %dst[%i, %j] : memref<499x601xi8>
    }
  }
  return
}
