// A maximum written with a comparison, as C compilers leave it.
func.func @select_max(%x: memref<80000xf32>, %y: memref<1xf32>) {
  %c0 = arith.constant 0xFF800000 : f32
  %r3 = affine.for %i1 = 0 to 80000 iter_args(%a2 = %c0) -> (f32) {
    %v4 = affine.load %x[%i1] : memref<80000xf32>
    %v5 = arith.cmpf ogt, %v4, %a2 : f32
    %v6 = arith.select %v5, %v4, %a2 : f32
    affine.yield %v6 : f32
  }
  affine.store %r3, %y[0] : memref<1xf32>
  return
}
