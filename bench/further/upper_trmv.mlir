// An upper triangular matrix times a vector.
func.func @upper_trmv(%a: memref<389x389xf32>, %x: memref<389xf32>, %y: memref<389xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  affine.for %i = 0 to 389 {
    %0 = affine.for %j = affine_map<(d) -> (d)>(%i) to 389 iter_args(%j_acc = %c0) -> (f32) {
      %1 = affine.load %a[%i, %j] : memref<389x389xf32>
      %2 = affine.load %x[%j] : memref<389xf32>
      %3 = arith.mulf %1, %2 : f32
      %4 = arith.addf %j_acc, %3 : f32
      affine.yield %4 : f32
    }
    affine.store %0, %y[%i] : memref<389xf32>
  }
  return
}
