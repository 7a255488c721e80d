// A FIR filter of any length, on a block of any length. x holds the taps' history first, so it is
// longer than y by the number of taps less one.
func.func @fir(%x: memref<?xf32>, %taps: memref<?xf32>, %y: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %length = memref.dim %taps, %c0 : memref<?xf32>
  %samples = memref.dim %y, %c0 : memref<?xf32>
  affine.for %i = 0 to %samples {
    %total = affine.for %t = 0 to %length iter_args(%sum = %zero) -> f32 {
      %tap = affine.load %taps[%t] : memref<?xf32>
      %sample = affine.load %x[%i + %t] : memref<?xf32>
      %product = arith.mulf %tap, %sample : f32
      %next = arith.addf %sum, %product : f32
      affine.yield %next : f32
    }
    affine.store %total, %y[%i] : memref<?xf32>
  }
  return
}
