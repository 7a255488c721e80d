// The squared gradient of a volume.
func.func @gradient_3d(%a: memref<30x48x60xf32>, %o: memref<29x47x59xf32>) {
  affine.for %z = 0 to 29 {
    affine.for %y = 0 to 47 {
      affine.for %x = 0 to 59 {
        %0 = affine.load %a[%z, %y, %x] : memref<30x48x60xf32>
        %1 = affine.load %a[%z + 1, %y, %x] : memref<30x48x60xf32>
        %2 = arith.subf %1, %0 : f32
        %3 = affine.load %a[%z, %y + 1, %x] : memref<30x48x60xf32>
        %4 = arith.subf %3, %0 : f32
        %5 = affine.load %a[%z, %y, %x + 1] : memref<30x48x60xf32>
        %6 = arith.subf %5, %0 : f32
        %7 = arith.mulf %2, %2 : f32
        %8 = arith.mulf %4, %4 : f32
        %9 = arith.addf %7, %8 : f32
        %10 = arith.mulf %6, %6 : f32
        %11 = arith.addf %9, %10 : f32
        affine.store %11, %o[%z, %y, %x] : memref<29x47x59xf32>
      }
    }
  }
  return
}
