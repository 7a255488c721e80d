// A Gram matrix of few long columns.
func.func @tall_skinny(%a: memref<9001x10xf32>, %g: memref<10x10xf32>) {
  affine.for %r = 0 to 9001 {
    affine.for %i = 0 to 10 {
      affine.for %j = 0 to 10 {
        %0 = affine.load %g[%i, %j] : memref<10x10xf32>
        %1 = affine.load %a[%r, %i] : memref<9001x10xf32>
        %2 = affine.load %a[%r, %j] : memref<9001x10xf32>
        %3 = arith.mulf %1, %2 : f32
        %4 = arith.addf %0, %3 : f32
        affine.store %4, %g[%i, %j] : memref<10x10xf32>
      }
    }
  }
  return
}
