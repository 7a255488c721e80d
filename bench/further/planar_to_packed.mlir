// Interleaves four planes of bytes.
func.func @planar_to_packed(%a: memref<4x90007xi8>, %o: memref<90007x4xi8>) {
  affine.for %c = 0 to 4 {
    affine.for %i = 0 to 90007 {
      %0 = affine.load %a[%c, %i] : memref<4x90007xi8>
      affine.store %0, %o[%i, %c] : memref<90007x4xi8>
    }
  }
  return
}
