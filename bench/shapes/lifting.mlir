// One level of the 5/3 wavelet along rows, by lifting in place.
func.func @lifting(%a: memref<211x302xi32>) {
  %c0 = arith.constant 1 : i32
  %c1 = arith.constant 2 : i32
  affine.for %y = 0 to 211 {
    affine.for %x = 0 to 150 {
      %0 = affine.load %a[%y, %x * 2 + 1] : memref<211x302xi32>
      %1 = affine.load %a[%y, %x * 2] : memref<211x302xi32>
      %2 = affine.load %a[%y, %x * 2 + 2] : memref<211x302xi32>
      %3 = arith.addi %1, %2 : i32
      %4 = arith.shrsi %3, %c0 : i32
      %5 = arith.subi %0, %4 : i32
      affine.store %5, %a[%y, %x * 2 + 1] : memref<211x302xi32>
    }
    affine.for %x = 1 to 151 {
      %6 = affine.load %a[%y, %x * 2] : memref<211x302xi32>
      %7 = affine.load %a[%y, %x * 2 - 1] : memref<211x302xi32>
      %8 = affine.load %a[%y, %x * 2 + 1] : memref<211x302xi32>
      %9 = arith.addi %7, %8 : i32
      %10 = arith.addi %9, %c1 : i32
      %11 = arith.shrsi %10, %c1 : i32
      %12 = arith.addi %6, %11 : i32
      affine.store %12, %a[%y, %x * 2] : memref<211x302xi32>
    }
  }
  return
}
