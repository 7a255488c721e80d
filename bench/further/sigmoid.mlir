// The logistic function of each element.
func.func @sigmoid(%x: memref<50021xf32>, %y: memref<50021xf32>) {
  %c0 = arith.constant 1.000000e+00 : f32
  %c1 = arith.constant -1.000000e+00 : f32
  affine.for %i = 0 to 50021 {
    %0 = affine.load %x[%i] : memref<50021xf32>
    %1 = arith.mulf %0, %c1 : f32
    %2 = math.exp %1 : f32
    %3 = arith.addf %2, %c0 : f32
    %4 = arith.divf %c0, %3 : f32
    affine.store %4, %y[%i] : memref<50021xf32>
  }
  return
}
