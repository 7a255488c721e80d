// 3x3 minimum of an 8-bit image.
func.func @erode(%src: memref<405x611xi8>, %dst: memref<403x609xi8>) {
  %c0 = arith.constant 127 : i8
  affine.for %y = 0 to 403 {
    affine.for %x = 0 to 609 {
      %0 = affine.for %i = 0 to 3 iter_args(%i_acc = %c0) -> (i8) {
        %1 = affine.for %j = 0 to 3 iter_args(%j_acc = %i_acc) -> (i8) {
          %2 = affine.load %src[%y + %i, %x + %j] : memref<405x611xi8>
          %3 = arith.minsi %j_acc, %2 : i8
          affine.yield %3 : i8
        }
        affine.yield %1 : i8
      }
      affine.store %0, %dst[%y, %x] : memref<403x609xi8>
    }
  }
  return
}
