// Interleaved 8-bit pixels to float planes, with a scale and an offset for each channel.
func.func @normalize_rgb(%src: memref<229x251x3xi8>, %scale: memref<3xf32>, %offset: memref<3xf32>, %dst: memref<3x229x251xf32>) {
  affine.for %y = 0 to 229 {
    affine.for %x = 0 to 251 {
      affine.for %ch = 0 to 3 {
        %0 = affine.load %src[%y, %x, %ch] : memref<229x251x3xi8>
        %1 = arith.uitofp %0 : i8 to f32
        %2 = affine.load %scale[%ch] : memref<3xf32>
        %3 = arith.mulf %1, %2 : f32
        %4 = affine.load %offset[%ch] : memref<3xf32>
        %5 = arith.addf %3, %4 : f32
        affine.store %5, %dst[%ch, %y, %x] : memref<3x229x251xf32>
      }
    }
  }
  return
}
