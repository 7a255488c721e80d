// Multiplies a tensor by a matrix along its middle dimension.
func.func @mode_product(%a: memref<23x41x37xf32>, %m: memref<29x41xf32>, %o: memref<23x29x37xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  affine.for %i = 0 to 23 {
    affine.for %l = 0 to 29 {
      affine.for %j = 0 to 37 {
        %0 = affine.for %c = 0 to 41 iter_args(%c_acc = %c0) -> (f32) {
          %1 = affine.load %a[%i, %c, %j] : memref<23x41x37xf32>
          %2 = affine.load %m[%l, %c] : memref<29x41xf32>
          %3 = arith.mulf %1, %2 : f32
          %4 = arith.addf %c_acc, %3 : f32
          affine.yield %4 : f32
        }
        affine.store %0, %o[%i, %l, %j] : memref<23x29x37xf32>
      }
    }
  }
  return
}
