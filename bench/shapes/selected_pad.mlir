// A filter whose taps outside the signal are skipped by a comparison.
func.func @selected_pad(%x: memref<30011xf32>, %h: memref<9xf32>, %y: memref<30011xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  %c1 = arith.constant 0 : index
  %c2 = arith.constant 30011 : index
  affine.for %i = 0 to 30011 {
    affine.store %c0, %y[%i] : memref<30011xf32>
    affine.for %j = 0 to 9 {
      %0 = affine.apply affine_map<(a, b) -> (a + b - 4)>(%i, %j)
      %1 = arith.cmpi sge, %0, %c1 : index
      %2 = arith.cmpi slt, %0, %c2 : index
      %3 = arith.andi %1, %2 : i1
      scf.if %3 {
        %4 = affine.load %y[%i] : memref<30011xf32>
        %5 = memref.load %x[%0] : memref<30011xf32>
        %6 = affine.load %h[%j] : memref<9xf32>
        %7 = arith.mulf %5, %6 : f32
        %8 = arith.addf %4, %7 : f32
        affine.store %8, %y[%i] : memref<30011xf32>
      }
    }
  }
  return
}
