// A direct transform with a table of one period.
func.func @dft(%x: memref<256xf32>, %t: memref<256xf32>, %y: memref<256xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  %c1 = arith.constant 255 : index
  affine.for %i = 0 to 256 {
    %0 = affine.for %j = 0 to 256 iter_args(%j_acc = %c0) -> (f32) {
      %1 = arith.muli %i, %j : index
      %2 = arith.andi %1, %c1 : index
      %3 = affine.load %x[%j] : memref<256xf32>
      %4 = memref.load %t[%2] : memref<256xf32>
      %5 = arith.mulf %3, %4 : f32
      %6 = arith.addf %j_acc, %5 : f32
      affine.yield %6 : f32
    }
    affine.store %0, %y[%i] : memref<256xf32>
  }
  return
}
