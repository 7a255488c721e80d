// FIR filter for any number of samples and taps.
func.func @fir(%x: memref<?xf32>, %h: memref<?xf32>, %y: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 0.000000e+00 : f32
  %n = memref.dim %y, %c0 : memref<?xf32>
  %taps = memref.dim %h, %c0 : memref<?xf32>
  affine.for %i = 0 to %n {
    %0 = affine.for %t = 0 to %taps iter_args(%t_acc = %c1) -> (f32) {
      %1 = affine.load %h[%t] : memref<?xf32>
      %2 = affine.load %x[%i + symbol(%taps) - 1 - %t] : memref<?xf32>
      %3 = arith.mulf %1, %2 : f32
      %4 = arith.addf %t_acc, %3 : f32
      affine.yield %4 : f32
    }
    affine.store %0, %y[%i] : memref<?xf32>
  }
  return
}
