// A rank-one update of a lower triangle.
func.func @lower_syr(%a: memref<347x347xf32>, %x: memref<347xf32>) {
  affine.for %i = 0 to 347 {
    affine.for %j = 0 to affine_map<(d) -> (d + 1)>(%i) {
      %0 = affine.load %a[%i, %j] : memref<347x347xf32>
      %1 = affine.load %x[%i] : memref<347xf32>
      %2 = affine.load %x[%j] : memref<347xf32>
      %3 = arith.mulf %1, %2 : f32
      %4 = arith.addf %0, %3 : f32
      affine.store %4, %a[%i, %j] : memref<347x347xf32>
    }
  }
  return
}
