// Centres each group of channels.
func.func @group_norm(%a: memref<9x5x1777xf32>, %o: memref<9x5x1777xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  %c1 = arith.constant 1.125492e-04 : f32
  affine.for %m = 0 to 9 {
    %0 = affine.for %p = 0 to 5 iter_args(%p_acc = %c0) -> (f32) {
      %1 = affine.for %i = 0 to 1777 iter_args(%i_acc = %p_acc) -> (f32) {
        %2 = affine.load %a[%m, %p, %i] : memref<9x5x1777xf32>
        %3 = arith.addf %i_acc, %2 fastmath<reassoc,contract> : f32
        affine.yield %3 : f32
      }
      affine.yield %1 : f32
    }
    %4 = arith.mulf %0, %c1 : f32
    affine.for %p = 0 to 5 {
      affine.for %i = 0 to 1777 {
        %5 = affine.load %a[%m, %p, %i] : memref<9x5x1777xf32>
        %6 = arith.subf %5, %4 : f32
        affine.store %6, %o[%m, %p, %i] : memref<9x5x1777xf32>
      }
    }
  }
  return
}
