// Forward and backward sweeps along each row.
func.func @tridiagonal(%a: memref<203x157xf32>, %c: memref<157xf32>) {
  affine.for %y = 0 to 203 {
    affine.for %x = 1 to 157 {
      %0 = affine.load %a[%y, %x] : memref<203x157xf32>
      %1 = affine.load %a[%y, %x - 1] : memref<203x157xf32>
      %2 = affine.load %c[%x] : memref<157xf32>
      %3 = arith.mulf %1, %2 : f32
      %4 = arith.subf %0, %3 : f32
      affine.store %4, %a[%y, %x] : memref<203x157xf32>
    }
    affine.for %x = 1 to 157 {
      %5 = affine.load %a[%y, -%x + 156] : memref<203x157xf32>
      %6 = affine.load %a[%y, -%x + 157] : memref<203x157xf32>
      %7 = affine.load %c[-%x + 156] : memref<157xf32>
      %8 = arith.mulf %6, %7 : f32
      %9 = arith.subf %5, %8 : f32
      affine.store %9, %a[%y, -%x + 156] : memref<203x157xf32>
    }
  }
  return
}
