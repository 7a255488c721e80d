// Cascaded first-order sections on several channels.
func.func @lattice(%x: memref<1501x20xf32>, %g: memref<6xf32>, %z: memref<6x20xf32>, %y: memref<1501x20xf32>) {
  %c0 = arith.constant 5.000000e-01 : f32
  affine.for %i = 0 to 1501 {
    affine.for %m = 0 to 20 {
      %0 = affine.load %x[%i, %m] : memref<1501x20xf32>
      %1 = affine.for %p = 0 to 6 iter_args(%p_acc = %0) -> (f32) {
        %2 = arith.mulf %p_acc, %c0 : f32
        %3 = affine.load %z[%p, %m] : memref<6x20xf32>
        %4 = affine.load %g[%p] : memref<6xf32>
        %5 = arith.mulf %3, %4 : f32
        %6 = arith.addf %2, %5 : f32
        affine.store %6, %z[%p, %m] : memref<6x20xf32>
        affine.yield %6 : f32
      }
      affine.store %1, %y[%i, %m] : memref<1501x20xf32>
    }
  }
  return
}
