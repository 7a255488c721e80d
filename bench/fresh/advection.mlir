// Six upwind steps on a grid, in place from the far edge.
func.func @advection(%a: memref<211x233xf32>) {
  %c0 = arith.constant 5.000000e-01 : f32
  %c1 = arith.constant 2.500000e-01 : f32
  affine.for %t = 0 to 6 {
    affine.for %y = 0 to 210 {
      affine.for %x = 0 to 232 {
        %0 = affine.load %a[%y, %x] : memref<211x233xf32>
        %1 = arith.mulf %0, %c0 : f32
        %2 = affine.load %a[%y + 1, %x] : memref<211x233xf32>
        %3 = affine.load %a[%y, %x + 1] : memref<211x233xf32>
        %4 = arith.addf %2, %3 : f32
        %5 = arith.mulf %4, %c1 : f32
        %6 = arith.addf %1, %5 : f32
        affine.store %6, %a[%y, %x] : memref<211x233xf32>
      }
    }
  }
  return
}
