// A strided depthwise convolution, channels last.
func.func @depthwise_5x5(%a: memref<57x65x40xf32>, %f: memref<5x5x40xf32>, %o: memref<27x31x40xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  affine.for %y = 0 to 27 {
    affine.for %x = 0 to 31 {
      affine.for %m = 0 to 40 {
        %0 = affine.for %u = 0 to 5 iter_args(%u_acc = %c0) -> (f32) {
          %1 = affine.for %v = 0 to 5 iter_args(%v_acc = %u_acc) -> (f32) {
            %2 = affine.load %a[%y * 2 + %u, %x * 2 + %v, %m] : memref<57x65x40xf32>
            %3 = affine.load %f[%u, %v, %m] : memref<5x5x40xf32>
            %4 = arith.mulf %2, %3 : f32
            %5 = arith.addf %v_acc, %4 : f32
            affine.yield %5 : f32
          }
          affine.yield %1 : f32
        }
        affine.store %0, %o[%y, %x, %m] : memref<27x31x40xf32>
      }
    }
  }
  return
}
