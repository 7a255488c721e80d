// A nine-point Laplacian.
func.func @laplacian_9(%a: memref<285x349xf32>, %o: memref<283x347xf32>) {
  %c0 = arith.constant 4.000000e+00 : f32
  %c1 = arith.constant 2.000000e+01 : f32
  affine.for %y = 0 to 283 {
    affine.for %x = 0 to 347 {
      %0 = affine.load %a[%y + 0, %x + 0] : memref<285x349xf32>
      %1 = affine.load %a[%y + 0, %x + 2] : memref<285x349xf32>
      %2 = arith.addf %0, %1 : f32
      %3 = affine.load %a[%y + 2, %x + 0] : memref<285x349xf32>
      %4 = arith.addf %2, %3 : f32
      %5 = affine.load %a[%y + 2, %x + 2] : memref<285x349xf32>
      %6 = arith.addf %4, %5 : f32
      %7 = affine.load %a[%y + 0, %x + 1] : memref<285x349xf32>
      %8 = affine.load %a[%y + 1, %x + 0] : memref<285x349xf32>
      %9 = arith.addf %7, %8 : f32
      %10 = affine.load %a[%y + 1, %x + 2] : memref<285x349xf32>
      %11 = arith.addf %9, %10 : f32
      %12 = affine.load %a[%y + 2, %x + 1] : memref<285x349xf32>
      %13 = arith.addf %11, %12 : f32
      %14 = arith.mulf %13, %c0 : f32
      %15 = arith.addf %6, %14 : f32
      %16 = affine.load %a[%y + 1, %x + 1] : memref<285x349xf32>
      %17 = arith.mulf %16, %c1 : f32
      %18 = arith.subf %15, %17 : f32
      affine.store %18, %o[%y, %x] : memref<283x347xf32>
    }
  }
  return
}
