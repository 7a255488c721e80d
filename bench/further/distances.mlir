// Squared distance of each point to each centre.
func.func @distances(%points: memref<2503x13xf32>, %centres: memref<19x13xf32>, %dst: memref<2503x19xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  affine.for %i = 0 to 2503 {
    affine.for %j = 0 to 19 {
      %0 = affine.for %k = 0 to 13 iter_args(%k_acc = %c0) -> (f32) {
        %1 = affine.load %points[%i, %k] : memref<2503x13xf32>
        %2 = affine.load %centres[%j, %k] : memref<19x13xf32>
        %3 = arith.subf %1, %2 : f32
        %4 = arith.mulf %3, %3 : f32
        %5 = arith.addf %k_acc, %4 : f32
        affine.yield %5 : f32
      }
      affine.store %0, %dst[%i, %j] : memref<2503x19xf32>
    }
  }
  return
}
