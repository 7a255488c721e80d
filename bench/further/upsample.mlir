// Doubles an image by repeating each pixel.
func.func @upsample(%src: memref<211x223xf32>, %dst: memref<422x446xf32>) {
  affine.for %y = 0 to 422 {
    affine.for %x = 0 to 446 {
      %0 = affine.load %src[%y floordiv 2, %x floordiv 2] : memref<211x223xf32>
      affine.store %0, %dst[%y, %x] : memref<422x446xf32>
    }
  }
  return
}
