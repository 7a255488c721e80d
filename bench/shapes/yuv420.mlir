// Adds subsampled chroma to luma.
func.func @yuv420(%l: memref<242x322xi8>, %u: memref<121x161xi8>, %o: memref<242x322xi8>) {
  %c0 = arith.constant 45 : i32
  %c1 = arith.constant 5 : i32
  %c2 = arith.constant 255 : i32
  affine.for %y = 0 to 242 {
    affine.for %x = 0 to 322 {
      %0 = affine.load %l[%y, %x] : memref<242x322xi8>
      %1 = arith.extui %0 : i8 to i32
      %2 = affine.load %u[%y floordiv 2, %x floordiv 2] : memref<121x161xi8>
      %3 = arith.extui %2 : i8 to i32
      %4 = arith.muli %3, %c0 : i32
      %5 = arith.shrsi %4, %c1 : i32
      %6 = arith.addi %1, %5 : i32
      %7 = arith.minsi %6, %c2 : i32
      %8 = arith.trunci %7 : i32 to i8
      affine.store %8, %o[%y, %x] : memref<242x322xi8>
    }
  }
  return
}
