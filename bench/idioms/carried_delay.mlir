// A three-tap filter whose delay line the loop carries.
func.func @carried_delay(%x: memref<50000xf32>, %y: memref<50000xf32>) {
  %c0 = arith.constant 0.00000000e+00 : f32
  %c1 = arith.constant 2.50000000e-01 : f32
  %c2 = arith.constant 5.00000000e-01 : f32
  %r4, %r5 = affine.for %i1 = 0 to 50000 iter_args(%a2 = %c0, %a3 = %c0) -> (f32, f32) {
    %v6 = affine.load %x[%i1] : memref<50000xf32>
    %v7 = arith.mulf %v6, %c1 : f32
    %v8 = arith.mulf %a2, %c2 : f32
    %v9 = arith.addf %v7, %v8 : f32
    %v10 = arith.mulf %a3, %c1 : f32
    %v11 = arith.addf %v9, %v10 : f32
    affine.store %v11, %y[%i1] : memref<50000xf32>
    affine.yield %v6, %a2 : f32, f32
  }
  return
}
