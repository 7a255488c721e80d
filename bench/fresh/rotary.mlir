// Rotates neighbouring pairs in each head by an angle from a table.
func.func @rotary(%a: memref<101x6x72xf32>, %c: memref<101x36xf32>, %s: memref<101x36xf32>) {
  affine.for %i = 0 to 101 {
    affine.for %m = 0 to 6 {
      affine.for %j = 0 to 36 {
        %0 = affine.load %a[%i, %m, %j * 2] : memref<101x6x72xf32>
        %1 = affine.load %a[%i, %m, %j * 2 + 1] : memref<101x6x72xf32>
        %2 = affine.load %c[%i, %j] : memref<101x36xf32>
        %3 = affine.load %s[%i, %j] : memref<101x36xf32>
        %4 = arith.mulf %0, %2 : f32
        %5 = arith.mulf %1, %3 : f32
        %6 = arith.subf %4, %5 : f32
        affine.store %6, %a[%i, %m, %j * 2] : memref<101x6x72xf32>
        %7 = arith.mulf %0, %3 : f32
        %8 = arith.mulf %1, %2 : f32
        %9 = arith.addf %7, %8 : f32
        affine.store %9, %a[%i, %m, %j * 2 + 1] : memref<101x6x72xf32>
      }
    }
  }
  return
}
