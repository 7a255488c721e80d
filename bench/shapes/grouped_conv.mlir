// A grouped 1-D convolution.
func.func @grouped_conv(%a: memref<42x1013xf32>, %f: memref<42x7x5xf32>, %o: memref<42x1009xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  affine.for %m = 0 to 42 {
    affine.for %x = 0 to 1009 {
      %0 = affine.for %p = 0 to 7 iter_args(%p_acc = %c0) -> (f32) {
        %1 = affine.for %v = 0 to 5 iter_args(%v_acc = %p_acc) -> (f32) {
          %2 = affine.load %a[(%m floordiv 7) * 7 + %p, %x + %v] : memref<42x1013xf32>
          %3 = affine.load %f[%m, %p, %v] : memref<42x7x5xf32>
          %4 = arith.mulf %2, %3 : f32
          %5 = arith.addf %v_acc, %4 : f32
          affine.yield %5 : f32
        }
        affine.yield %1 : f32
      }
      affine.store %0, %o[%m, %x] : memref<42x1009xf32>
    }
  }
  return
}
