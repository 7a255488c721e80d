// One level of the Haar wavelet, into four quadrants.
func.func @haar_2d(%a: memref<254x298xf32>, %o: memref<254x298xf32>) {
  affine.for %y = 0 to 127 {
    affine.for %x = 0 to 149 {
      %0 = affine.load %a[%y * 2 + 0, %x * 2 + 0] : memref<254x298xf32>
      %1 = affine.load %a[%y * 2 + 0, %x * 2 + 1] : memref<254x298xf32>
      %2 = affine.load %a[%y * 2 + 1, %x * 2 + 0] : memref<254x298xf32>
      %3 = affine.load %a[%y * 2 + 1, %x * 2 + 1] : memref<254x298xf32>
      %4 = arith.addf %0, %1 : f32
      %5 = arith.subf %0, %1 : f32
      %6 = arith.addf %2, %3 : f32
      %7 = arith.subf %2, %3 : f32
      %8 = arith.addf %4, %6 : f32
      affine.store %8, %o[%y, %x] : memref<254x298xf32>
      %9 = arith.addf %5, %7 : f32
      affine.store %9, %o[%y, %x + 149] : memref<254x298xf32>
      %10 = arith.subf %4, %6 : f32
      affine.store %10, %o[%y + 127, %x] : memref<254x298xf32>
      %11 = arith.subf %5, %7 : f32
      affine.store %11, %o[%y + 127, %x + 149] : memref<254x298xf32>
    }
  }
  return
}
