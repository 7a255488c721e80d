// A filter that shifts its state for each sample.
func.func @shifted_delay_line(%x: memref<4000xf32>, %h: memref<32xf32>, %s: memref<32xf32>, %y: memref<4000xf32>) {
  %c0 = arith.constant 0.00000000e+00 : f32
  affine.for %i1 = 0 to 4000 {
    affine.for %i2 = 0 to 31 {
      %v3 = affine.load %s[%i2 + 1] : memref<32xf32>
      affine.store %v3, %s[%i2] : memref<32xf32>
    }
    %v4 = affine.load %x[%i1] : memref<4000xf32>
    affine.store %v4, %s[31] : memref<32xf32>
    %r7 = affine.for %i5 = 0 to 32 iter_args(%a6 = %c0) -> (f32) {
      %v8 = affine.load %s[%i5] : memref<32xf32>
      %v9 = affine.load %h[%i5] : memref<32xf32>
      %v10 = arith.mulf %v8, %v9 : f32
      %v11 = arith.addf %a6, %v10 fastmath<reassoc,contract> : f32
      affine.yield %v11 : f32
    }
    affine.store %r7, %y[%i1] : memref<4000xf32>
  }
  return
}
