// Sums the positive samples, with a select around the sum.
func.func @selected_sum(%x: memref<90000xf32>, %y: memref<1xf32>) {
  %c0 = arith.constant 0.00000000e+00 : f32
  %r3 = affine.for %i1 = 0 to 90000 iter_args(%a2 = %c0) -> (f32) {
    %v4 = affine.load %x[%i1] : memref<90000xf32>
    %v5 = arith.cmpf ogt, %v4, %c0 : f32
    %v6 = arith.addf %a2, %v4 fastmath<reassoc,contract> : f32
    %v7 = arith.select %v5, %v6, %a2 : f32
    affine.yield %v7 : f32
  }
  affine.store %r3, %y[0] : memref<1xf32>
  return
}
