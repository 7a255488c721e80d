// math.clampf and a test for finite numbers.
func.func @clamp_op(%x: memref<40000xf32>, %y: memref<40000xf32>) {
  %c0 = arith.constant -5.00000000e-01 : f32
  %c1 = arith.constant 5.00000000e-01 : f32
  %c2 = arith.constant 0.00000000e+00 : f32
  affine.for %i1 = 0 to 40000 {
    %v2 = affine.load %x[%i1] : memref<40000xf32>
    %v3 = math.clampf %v2 to [%c0, %c1] : f32
    %v4 = math.isfinite %v2 : f32
    %v5 = arith.select %v4, %v3, %c2 : f32
    affine.store %v5, %y[%i1] : memref<40000xf32>
  }
  return
}
