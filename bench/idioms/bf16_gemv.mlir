// A product with bf16 weights and an f32 sum.
func.func @bf16_gemv(%w: memref<200x300xbf16>, %x: memref<300xf32>, %y: memref<200xf32>) {
  %c0 = arith.constant 0.00000000e+00 : f32
  affine.for %i1 = 0 to 200 {
    %r4 = affine.for %i2 = 0 to 300 iter_args(%a3 = %c0) -> (f32) {
      %v5 = affine.load %w[%i1, %i2] : memref<200x300xbf16>
      %v6 = arith.extf %v5 : bf16 to f32
      %v7 = affine.load %x[%i2] : memref<300xf32>
      %v8 = arith.mulf %v6, %v7 : f32
      %v9 = arith.addf %a3, %v8 fastmath<reassoc,contract> : f32
      affine.yield %v9 : f32
    }
    affine.store %r4, %y[%i1] : memref<200xf32>
  }
  return
}
