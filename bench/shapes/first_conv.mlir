// A 3x3 convolution from three channels to eight.
func.func @first_conv(%a: memref<63x69x3xf32>, %f: memref<3x3x3x8xf32>, %o: memref<61x67x8xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  affine.for %y = 0 to 61 {
    affine.for %x = 0 to 67 {
      affine.for %m = 0 to 8 {
        %0 = affine.for %u = 0 to 3 iter_args(%u_acc = %c0) -> (f32) {
          %1 = affine.for %v = 0 to 3 iter_args(%v_acc = %u_acc) -> (f32) {
            %2 = affine.for %c = 0 to 3 iter_args(%c_acc = %v_acc) -> (f32) {
              %3 = affine.load %a[%y + %u, %x + %v, %c] : memref<63x69x3xf32>
              %4 = affine.load %f[%u, %v, %c, %m] : memref<3x3x3x8xf32>
              %5 = arith.mulf %3, %4 : f32
              %6 = arith.addf %c_acc, %5 : f32
              affine.yield %6 : f32
            }
            affine.yield %2 : f32
          }
          affine.yield %1 : f32
        }
        affine.store %0, %o[%y, %x, %m] : memref<61x67x8xf32>
      }
    }
  }
  return
}
