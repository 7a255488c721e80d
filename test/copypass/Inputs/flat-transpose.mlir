func.func @transpose(%a: memref<6000xi32>, %b: memref<2x6000xi32>) {
  affine.for %k = 0 to 2 {
    affine.for %i = 0 to 60 {
      affine.for %j = 0 to 100 {
        %v = affine.load %a[%i * 100 + %j] : memref<6000xi32>
        affine.store %v, %b[%k, %j * 60 + %i] : memref<2x6000xi32>
      }
    }
  }
  return
}
