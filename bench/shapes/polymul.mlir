// The product of two polynomials, by scattering.
func.func @polymul(%a: memref<9001xi32>, %b: memref<113xi32>, %c: memref<9113xi32>) {
  affine.for %i = 0 to 9001 {
    affine.for %j = 0 to 113 {
      %0 = affine.load %c[%i + %j] : memref<9113xi32>
      %1 = affine.load %a[%i] : memref<9001xi32>
      %2 = affine.load %b[%j] : memref<113xi32>
      %3 = arith.muli %1, %2 : i32
      %4 = arith.addi %0, %3 : i32
      affine.store %4, %c[%i + %j] : memref<9113xi32>
    }
  }
  return
}
