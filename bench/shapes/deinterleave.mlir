// Splits a stream into five channels.
func.func @deinterleave(%x: memref<100055xi16>, %y: memref<5x20011xi16>) {
  affine.for %i = 0 to 100055 {
    %0 = affine.load %x[%i] : memref<100055xi16>
    affine.store %0, %y[%i mod 5, %i floordiv 5] : memref<5x20011xi16>
  }
  return
}
