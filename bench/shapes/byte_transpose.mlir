// Corner turn of a byte image.
func.func @byte_transpose(%a: memref<479x641xi8>, %o: memref<641x479xi8>) {
  affine.for %y = 0 to 479 {
    affine.for %x = 0 to 641 {
      %0 = affine.load %a[%y, %x] : memref<479x641xi8>
      affine.store %0, %o[%x, %y] : memref<641x479xi8>
    }
  }
  return
}
