// One step of diffusion on a torus.
func.func @periodic_diffusion(%a: memref<227x269xf32>, %o: memref<227x269xf32>) {
  %c0 = arith.constant 6.000000e-01 : f32
  %c1 = arith.constant 1.000000e-01 : f32
  affine.for %y = 0 to 227 {
    affine.for %x = 0 to 269 {
      %0 = affine.load %a[%y, %x] : memref<227x269xf32>
      %1 = arith.mulf %0, %c0 : f32
      %2 = affine.load %a[(%y + 1) mod 227, %x] : memref<227x269xf32>
      %3 = affine.load %a[(%y - 1) mod 227, %x] : memref<227x269xf32>
      %4 = arith.addf %2, %3 : f32
      %5 = affine.load %a[%y, (%x + 1) mod 269] : memref<227x269xf32>
      %6 = arith.addf %4, %5 : f32
      %7 = affine.load %a[%y, (%x - 1) mod 269] : memref<227x269xf32>
      %8 = arith.addf %6, %7 : f32
      %9 = arith.mulf %8, %c1 : f32
      %10 = arith.addf %1, %9 : f32
      affine.store %10, %o[%y, %x] : memref<227x269xf32>
    }
  }
  return
}
