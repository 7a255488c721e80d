// C's `y = 0.5 * x + 0.1`, whose constants are doubles.
func.func @double_constant(%x: memref<5000xf32>, %y: memref<5000xf32>) {
  affine.for %i1 = 0 to 5000 {
    %v2 = affine.load %x[%i1] : memref<5000xf32>
    %v6 = arith.constant 0.5 : f64
    %v3 = arith.extf %v2 : f32 to f64
    %v4 = arith.mulf %v3, %v6 : f64
    %v5 = arith.truncf %v4 : f64 to f32
    affine.store %v5, %y[%i1] : memref<5000xf32>
  }
  return
}
