// FIR filter that adds one tap at a time to the whole output.
func.func @fir_taps_outer(%x: memref<30047xf32>, %h: memref<37xf32>, %y: memref<30011xf32>) {
  affine.for %t = 0 to 37 {
    affine.for %i = 0 to 30011 {
      %0 = affine.load %y[%i] : memref<30011xf32>
      %1 = affine.load %h[%t] : memref<37xf32>
      %2 = affine.load %x[%i + %t] : memref<30047xf32>
      %3 = arith.mulf %1, %2 : f32
      %4 = arith.addf %0, %3 : f32
      affine.store %4, %y[%i] : memref<30011xf32>
    }
  }
  return
}
