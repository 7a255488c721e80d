// A 3x3 mean that repeats the edge pixels.
func.func @clamped_blur(%a: memref<211x223xf32>, %o: memref<211x223xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  %c1 = arith.constant 210 : index
  %c2 = arith.constant 222 : index
  %c3 = arith.constant 1.110000e-01 : f32
  affine.for %y = 0 to 211 {
    affine.for %x = 0 to 223 {
      %0 = affine.for %u = 0 to 3 iter_args(%u_acc = %c0) -> (f32) {
        %1 = affine.for %v = 0 to 3 iter_args(%v_acc = %u_acc) -> (f32) {
          %2 = affine.max affine_map<(a, b) -> (a + b - 1, 0)>(%y, %u)
          %3 = arith.minsi %2, %c1 : index
          %4 = affine.max affine_map<(a, b) -> (a + b - 1, 0)>(%x, %v)
          %5 = arith.minsi %4, %c2 : index
          %6 = memref.load %a[%3, %5] : memref<211x223xf32>
          %7 = arith.addf %v_acc, %6 : f32
          affine.yield %7 : f32
        }
        affine.yield %1 : f32
      }
      %8 = arith.mulf %0, %c3 : f32
      affine.store %8, %o[%y, %x] : memref<211x223xf32>
    }
  }
  return
}
