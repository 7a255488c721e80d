// A 3x3 convolution with stride 2 on small planes.
func.func @conv_small_planes(%a: memref<19x27x27xf32>, %f: memref<23x19x3x3xf32>, %o: memref<23x13x13xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  affine.for %m = 0 to 23 {
    affine.for %y = 0 to 13 {
      affine.for %x = 0 to 13 {
        %0 = affine.for %c = 0 to 19 iter_args(%c_acc = %c0) -> (f32) {
          %1 = affine.for %u = 0 to 3 iter_args(%u_acc = %c_acc) -> (f32) {
            %2 = affine.for %v = 0 to 3 iter_args(%v_acc = %u_acc) -> (f32) {
              %3 = affine.load %a[%c, %y * 2 + %u, %x * 2 + %v] : memref<19x27x27xf32>
              %4 = affine.load %f[%m, %c, %u, %v] : memref<23x19x3x3xf32>
              %5 = arith.mulf %3, %4 : f32
              %6 = arith.addf %v_acc, %5 : f32
              affine.yield %6 : f32
            }
            affine.yield %2 : f32
          }
          affine.yield %1 : f32
        }
        affine.store %0, %o[%m, %y, %x] : memref<23x13x13xf32>
      }
    }
  }
  return
}
