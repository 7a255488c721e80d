// One second-order section on one channel.
func.func @mono_biquad(%x: memref<20002xf32>, %y: memref<20002xf32>) {
  %c0 = arith.constant 2.00000000e-01 : f32
  %c1 = arith.constant 4.00000000e-01 : f32
  %c2 = arith.constant 3.00000000e-01 : f32
  %c3 = arith.constant 5.00000000e-01 : f32
  affine.for %i1 = 2 to 20002 {
    %v2 = affine.load %x[%i1] : memref<20002xf32>
    %v3 = arith.mulf %v2, %c0 : f32
    %v4 = affine.load %x[%i1 - 1] : memref<20002xf32>
    %v5 = arith.mulf %v4, %c1 : f32
    %v6 = arith.addf %v3, %v5 : f32
    %v7 = affine.load %x[%i1 - 2] : memref<20002xf32>
    %v8 = arith.mulf %v7, %c0 : f32
    %v9 = arith.addf %v6, %v8 : f32
    %v10 = affine.load %y[%i1 - 2] : memref<20002xf32>
    %v11 = arith.mulf %v10, %c2 : f32
    %v12 = arith.subf %v9, %v11 : f32
    %v13 = affine.load %y[%i1 - 1] : memref<20002xf32>
    %v14 = arith.mulf %v13, %c3 : f32
    %v15 = arith.addf %v12, %v14 : f32
    affine.store %v15, %y[%i1] : memref<20002xf32>
  }
  return
}
