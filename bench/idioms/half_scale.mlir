// Scales an array of 16-bit floats.
func.func @half_scale(%x: memref<20000xf16>, %y: memref<20000xf16>) {
  %c0 = arith.constant 3.00000000e-01 : f32
  affine.for %i1 = 0 to 20000 {
    %v2 = affine.load %x[%i1] : memref<20000xf16>
    %v3 = arith.extf %v2 : f16 to f32
    %v4 = arith.mulf %v3, %c0 : f32
    %v5 = arith.truncf %v4 : f32 to f16
    affine.store %v5, %y[%i1] : memref<20000xf16>
  }
  return
}
