// The squared difference from a small template at each place.
func.func @template_match(%a: memref<104x138xf32>, %p: memref<7x7xf32>, %o: memref<97x131xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  affine.for %y = 0 to 97 {
    affine.for %x = 0 to 131 {
      %0 = affine.for %u = 0 to 7 iter_args(%u_acc = %c0) -> (f32) {
        %1 = affine.for %v = 0 to 7 iter_args(%v_acc = %u_acc) -> (f32) {
          %2 = affine.load %a[%y + %u, %x + %v] : memref<104x138xf32>
          %3 = affine.load %p[%u, %v] : memref<7x7xf32>
          %4 = arith.subf %2, %3 : f32
          %5 = arith.mulf %4, %4 : f32
          %6 = arith.addf %v_acc, %5 : f32
          affine.yield %6 : f32
        }
        affine.yield %1 : f32
      }
      affine.store %0, %o[%y, %x] : memref<97x131xf32>
    }
  }
  return
}
