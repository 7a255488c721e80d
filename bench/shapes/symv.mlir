// A symmetric matrix, stored as its lower half, times a vector.
func.func @symv(%a: memref<401x401xf32>, %x: memref<401xf32>, %y: memref<401xf32>) {
  affine.for %i = 0 to 401 {
    affine.for %j = 0 to affine_map<(d) -> (d)>(%i) {
      %0 = affine.load %a[%i, %j] : memref<401x401xf32>
      %1 = affine.load %y[%i] : memref<401xf32>
      %2 = affine.load %x[%j] : memref<401xf32>
      %3 = arith.mulf %0, %2 : f32
      %4 = arith.addf %1, %3 : f32
      affine.store %4, %y[%i] : memref<401xf32>
      %5 = affine.load %y[%j] : memref<401xf32>
      %6 = affine.load %x[%i] : memref<401xf32>
      %7 = arith.mulf %0, %6 : f32
      %8 = arith.addf %5, %7 : f32
      affine.store %8, %y[%j] : memref<401xf32>
    }
  }
  return
}
