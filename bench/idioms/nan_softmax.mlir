// Softmax of a few long rows, with the maximum as frameworks write it.
func.func @nan_softmax(%x: memref<4x12000xf32>, %y: memref<4x12000xf32>) {
  %c0 = arith.constant 0xFF800000 : f32
  %c1 = arith.constant 0.00000000e+00 : f32
  %c2 = arith.constant 1.00000000e+00 : f32
  affine.for %i1 = 0 to 4 {
    %r4 = affine.for %i2 = 0 to 12000 iter_args(%a3 = %c0) -> (f32) {
      %v5 = affine.load %x[%i1, %i2] : memref<4x12000xf32>
      %v6 = arith.maximumf %a3, %v5 : f32
      affine.yield %v6 : f32
    }
    %r9 = affine.for %i7 = 0 to 12000 iter_args(%a8 = %c1) -> (f32) {
      %v10 = affine.load %x[%i1, %i7] : memref<4x12000xf32>
      %v11 = arith.subf %v10, %r4 : f32
      %v12 = math.exp %v11 : f32
      affine.store %v12, %y[%i1, %i7] : memref<4x12000xf32>
      %v13 = arith.addf %a8, %v12 fastmath<reassoc,contract> : f32
      affine.yield %v13 : f32
    }
    %v14 = arith.divf %c2, %r9 : f32
    affine.for %i15 = 0 to 12000 {
      %v16 = affine.load %y[%i1, %i15] : memref<4x12000xf32>
      %v17 = arith.mulf %v16, %v14 : f32
      affine.store %v17, %y[%i1, %i15] : memref<4x12000xf32>
    }
  }
  return
}
