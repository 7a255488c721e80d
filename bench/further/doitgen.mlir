// Each row of a tensor times a matrix, in place through a temporary row.
func.func @doitgen(%a: memref<23x29x53xf32>, %c: memref<53x53xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  %row = memref.alloc() : memref<53xf32>
  affine.for %r = 0 to 23 {
    affine.for %q = 0 to 29 {
      affine.for %p = 0 to 53 {
        affine.store %c0, %row[%p] : memref<53xf32>
        affine.for %s = 0 to 53 {
          %0 = affine.load %row[%p] : memref<53xf32>
          %1 = affine.load %a[%r, %q, %s] : memref<23x29x53xf32>
          %2 = affine.load %c[%s, %p] : memref<53x53xf32>
          %3 = arith.mulf %1, %2 : f32
          %4 = arith.addf %0, %3 : f32
          affine.store %4, %row[%p] : memref<53xf32>
        }
      }
      affine.for %p = 0 to 53 {
        %5 = affine.load %row[%p] : memref<53xf32>
        affine.store %5, %a[%r, %q, %p] : memref<23x29x53xf32>
      }
    }
  }
  memref.dealloc %row : memref<53xf32>
  return
}
