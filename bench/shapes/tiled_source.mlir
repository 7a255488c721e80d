// A product whose author has already tiled it.
func.func @tiled_source(%a: memref<150x150xf32>, %b: memref<150x150xf32>, %c: memref<150x150xf32>) {
  affine.for %i0 = 0 to 150 step 32 {
    affine.for %j0 = 0 to 150 step 32 {
      affine.for %l0 = 0 to 150 step 32 {
        affine.for %i = affine_map<(d) -> (d)>(%i0) to min affine_map<(d) -> (d + 32, 150)>(%i0) {
          affine.for %j = affine_map<(d) -> (d)>(%j0) to min affine_map<(d) -> (d + 32, 150)>(%j0) {
            affine.for %l = affine_map<(d) -> (d)>(%l0) to min affine_map<(d) -> (d + 32, 150)>(%l0) {
              %0 = affine.load %c[%i, %j] : memref<150x150xf32>
              %1 = affine.load %a[%i, %l] : memref<150x150xf32>
              %2 = affine.load %b[%l, %j] : memref<150x150xf32>
              %3 = arith.mulf %1, %2 : f32
              %4 = arith.addf %0, %3 : f32
              affine.store %4, %c[%i, %j] : memref<150x150xf32>
            }
          }
        }
      }
    }
  }
  return
}
