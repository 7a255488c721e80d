// The largest magnitude of a signal, with NaNs passed on.
func.func @peak_level(%x: memref<100003xf32>, %y: memref<1xf32>) {
  %c0 = arith.constant 0.00000000e+00 : f32
  %r3 = affine.for %i1 = 0 to 100003 iter_args(%a2 = %c0) -> (f32) {
    %v4 = affine.load %x[%i1] : memref<100003xf32>
    %v5 = math.absf %v4 : f32
    %v6 = arith.maximumf %a2, %v5 : f32
    affine.yield %v6 : f32
  }
  affine.store %r3, %y[0] : memref<1xf32>
  return
}
