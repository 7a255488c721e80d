// b += transpose(a) * b in place, for a strictly lower triangular a.
func.func @trmm(%a: memref<139x139xf32>, %b: memref<139x167xf32>) {
  affine.for %i = 0 to 139 {
    affine.for %j = 0 to 167 {
      affine.for %k = affine_map<(d) -> (d + 1)>(%i) to 139 {
        %0 = affine.load %b[%i, %j] : memref<139x167xf32>
        %1 = affine.load %a[%k, %i] : memref<139x139xf32>
        %2 = affine.load %b[%k, %j] : memref<139x167xf32>
        %3 = arith.mulf %1, %2 : f32
        %4 = arith.addf %0, %3 : f32
        affine.store %4, %b[%i, %j] : memref<139x167xf32>
      }
    }
  }
  return
}
