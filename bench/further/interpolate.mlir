// Polyphase filter that raises the sample rate three times.
func.func @interpolate(%x: memref<10025xf32>, %h: memref<57xf32>, %y: memref<30021xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  affine.for %i = 0 to 10007 {
    affine.for %p = 0 to 3 {
      %0 = affine.for %t = 0 to 19 iter_args(%t_acc = %c0) -> (f32) {
        %1 = affine.load %x[%i + %t] : memref<10025xf32>
        %2 = affine.load %h[%t * 3 + %p] : memref<57xf32>
        %3 = arith.mulf %1, %2 : f32
        %4 = arith.addf %t_acc, %3 : f32
        affine.yield %4 : f32
      }
      affine.store %0, %y[%i * 3 + %p] : memref<30021xf32>
    }
  }
  return
}
