// A FIR filter that starts from silence.
func.func @causal_fir(%x: memref<20011xf32>, %h: memref<47xf32>, %y: memref<20011xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  affine.for %i = 0 to 20011 {
    affine.store %c0, %y[%i] : memref<20011xf32>
    affine.for %j = 0 to 47 {
      affine.if affine_set<(i, j) : (i - j >= 0)>(%i, %j) {
        %0 = affine.load %y[%i] : memref<20011xf32>
        %1 = affine.load %x[%i - %j] : memref<20011xf32>
        %2 = affine.load %h[%j] : memref<47xf32>
        %3 = arith.mulf %1, %2 : f32
        %4 = arith.addf %0, %3 : f32
        affine.store %4, %y[%i] : memref<20011xf32>
      }
    }
  }
  return
}
