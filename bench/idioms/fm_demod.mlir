// The phase difference of neighbouring samples, the last of which is carried.
func.func @fm_demod(%x: memref<8000x2xf32>, %y: memref<8000xf32>) {
  %c0 = arith.constant 1.00000000e+00 : f32
  %c1 = arith.constant 0.00000000e+00 : f32
  %r4, %r5 = affine.for %i1 = 0 to 8000 iter_args(%a2 = %c0, %a3 = %c1) -> (f32, f32) {
    %v6 = affine.load %x[%i1, 0] : memref<8000x2xf32>
    %v7 = affine.load %x[%i1, 1] : memref<8000x2xf32>
    %v8 = arith.mulf %v7, %a2 : f32
    %v9 = arith.mulf %v6, %a3 : f32
    %v10 = arith.subf %v8, %v9 : f32
    %v11 = arith.mulf %v6, %a2 : f32
    %v12 = arith.mulf %v7, %a3 : f32
    %v13 = arith.addf %v11, %v12 : f32
    %v14 = math.atan2 %v10, %v13 : f32
    affine.store %v14, %y[%i1] : memref<8000xf32>
    affine.yield %v6, %v7 : f32, f32
  }
  return
}
