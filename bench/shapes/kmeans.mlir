// The distance from each point to its nearest centre.
func.func @kmeans(%p: memref<3001x6xf32>, %q: memref<13x6xf32>, %o: memref<3001xf32>) {
  %c0 = arith.constant 1.000000e+30 : f32
  %c1 = arith.constant 0.000000e+00 : f32
  affine.for %i = 0 to 3001 {
    %0 = affine.for %m = 0 to 13 iter_args(%m_acc = %c0) -> (f32) {
      %1 = affine.for %f = 0 to 6 iter_args(%f_acc = %c1) -> (f32) {
        %2 = affine.load %p[%i, %f] : memref<3001x6xf32>
        %3 = affine.load %q[%m, %f] : memref<13x6xf32>
        %4 = arith.subf %2, %3 : f32
        %5 = arith.mulf %4, %4 : f32
        %6 = arith.addf %f_acc, %5 : f32
        affine.yield %6 : f32
      }
      %7 = arith.minnumf %m_acc, %1 : f32
      affine.yield %7 : f32
    }
    affine.store %0, %o[%i] : memref<3001xf32>
  }
  return
}
