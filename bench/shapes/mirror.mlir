// Copies the upper triangle of a matrix into the lower.
func.func @mirror(%a: memref<333x333xf32>) {
  affine.for %i = 0 to 333 {
    affine.for %j = affine_map<(d) -> (d + 1)>(%i) to 333 {
      %0 = affine.load %a[%i, %j] : memref<333x333xf32>
      affine.store %0, %a[%j, %i] : memref<333x333xf32>
    }
  }
  return
}
