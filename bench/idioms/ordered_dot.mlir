// A sum that must keep its order.
func.func @ordered_dot(%a: memref<30000xf32>, %b: memref<30000xf32>, %y: memref<1xf32>) {
  %c0 = arith.constant 0.00000000e+00 : f32
  %r3 = affine.for %i1 = 0 to 30000 iter_args(%a2 = %c0) -> (f32) {
    %v4 = affine.load %a[%i1] : memref<30000xf32>
    %v5 = affine.load %b[%i1] : memref<30000xf32>
    %v6 = arith.mulf %v4, %v5 : f32
    %v7 = arith.addf %a2, %v6 : f32
    affine.yield %v7 : f32
  }
  affine.store %r3, %y[0] : memref<1xf32>
  return
}
