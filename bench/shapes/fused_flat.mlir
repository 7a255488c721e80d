// Scales the rows of a matrix in one flat loop.
func.func @fused_flat(%a: memref<64777xf32>, %s: memref<307xf32>, %b: memref<211xf32>, %o: memref<64777xf32>) {
  affine.for %i = 0 to 64777 {
    %0 = affine.load %a[%i] : memref<64777xf32>
    %1 = affine.load %s[%i floordiv 211] : memref<307xf32>
    %2 = arith.mulf %0, %1 : f32
    %3 = affine.load %b[%i mod 211] : memref<211xf32>
    %4 = arith.addf %2, %3 : f32
    affine.store %4, %o[%i] : memref<64777xf32>
  }
  return
}
