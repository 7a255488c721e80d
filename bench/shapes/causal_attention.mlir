// Weights the earlier rows of a matrix.
func.func @causal_attention(%p: memref<151x151xf32>, %v: memref<151x67xf32>, %o: memref<151x67xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  affine.for %i = 0 to 151 {
    affine.for %c = 0 to 67 {
      %0 = affine.for %j = 0 to affine_map<(d) -> (d + 1)>(%i) iter_args(%j_acc = %c0) -> (f32) {
        %1 = affine.load %p[%i, %j] : memref<151x151xf32>
        %2 = affine.load %v[%j, %c] : memref<151x67xf32>
        %3 = arith.mulf %1, %2 : f32
        %4 = arith.addf %j_acc, %3 : f32
        affine.yield %4 : f32
      }
      affine.store %0, %o[%i, %c] : memref<151x67xf32>
    }
  }
  return
}
