// A circular shift of a long signal.
func.func @rotate(%x: memref<100003xf32>, %y: memref<100003xf32>) {
  affine.for %i = 0 to 100003 {
    %0 = affine.load %x[(%i + 12345) mod 100003] : memref<100003xf32>
    affine.store %0, %y[%i] : memref<100003xf32>
  }
  return
}
