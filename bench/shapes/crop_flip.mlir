// Mirrors each row of a byte image.
func.func @crop_flip(%a: memref<481x641xi8>, %o: memref<481x641xi8>) {
  affine.for %y = 0 to 481 {
    affine.for %x = 0 to 641 {
      %0 = affine.load %a[%y, -%x + 640] : memref<481x641xi8>
      affine.store %0, %o[%y, %x] : memref<481x641xi8>
    }
  }
  return
}
