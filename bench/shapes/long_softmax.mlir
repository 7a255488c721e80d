// Softmax of one long vector.
func.func @long_softmax(%a: memref<50021xf32>, %o: memref<50021xf32>) {
  %c0 = arith.constant -1.000000e+30 : f32
  %c1 = arith.constant 0.000000e+00 : f32
  %c2 = arith.constant 1.000000e+00 : f32
  %0 = affine.for %y = 0 to 50021 iter_args(%y_acc = %c0) -> (f32) {
    %1 = affine.load %a[%y] : memref<50021xf32>
    %2 = arith.maxnumf %y_acc, %1 : f32
    affine.yield %2 : f32
  }
  %3 = affine.for %y = 0 to 50021 iter_args(%y_acc = %c1) -> (f32) {
    %4 = affine.load %a[%y] : memref<50021xf32>
    %5 = arith.subf %4, %0 : f32
    %6 = math.exp %5 : f32
    affine.store %6, %o[%y] : memref<50021xf32>
    %7 = arith.addf %y_acc, %6 fastmath<reassoc,contract> : f32
    affine.yield %7 : f32
  }
  %8 = arith.divf %c2, %3 : f32
  affine.for %y = 0 to 50021 {
    %9 = affine.load %o[%y] : memref<50021xf32>
    %10 = arith.mulf %9, %8 : f32
    affine.store %10, %o[%y] : memref<50021xf32>
  }
  return
}
