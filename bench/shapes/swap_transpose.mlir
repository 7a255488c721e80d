// Transposes a square matrix in place.
func.func @swap_transpose(%a: memref<301x301xf32>) {
  affine.for %i = 0 to 301 {
    affine.for %j = 0 to affine_map<(d) -> (d)>(%i) {
      %0 = affine.load %a[%i, %j] : memref<301x301xf32>
      %1 = affine.load %a[%j, %i] : memref<301x301xf32>
      affine.store %1, %a[%i, %j] : memref<301x301xf32>
      affine.store %0, %a[%j, %i] : memref<301x301xf32>
    }
  }
  return
}
