// A smoothing filter on one channel, after some work on each sample.
func.func @one_pole(%x: memref<20000xf32>, %y: memref<20000xf32>) {
  %c0 = arith.constant 0.00000000e+00 : f32
  %c1 = arith.constant 9.00000000e-01 : f32
  %c2 = arith.constant 1.00000000e+00 : f32
  %c3 = arith.constant 1.00000000e-01 : f32
  %r3 = affine.for %i1 = 0 to 20000 iter_args(%a2 = %c0) -> (f32) {
    %v4 = affine.load %x[%i1] : memref<20000xf32>
    %v5 = arith.mulf %a2, %c1 : f32
    %v6 = arith.mulf %v4, %v4 : f32
    %v7 = arith.addf %v6, %c2 : f32
    %v8 = math.sqrt %v7 : f32
    %v9 = arith.mulf %v8, %c3 : f32
    %v10 = arith.addf %v5, %v9 : f32
    affine.store %v10, %y[%i1] : memref<20000xf32>
    affine.yield %v10 : f32
  }
  return
}
