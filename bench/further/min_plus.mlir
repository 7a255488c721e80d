// A product of distance matrices.
func.func @min_plus(%a: memref<101x131xi16>, %b: memref<131x167xi16>, %c: memref<101x167xi16>) {
  affine.for %i = 0 to 101 {
    affine.for %j = 0 to 167 {
      affine.for %l = 0 to 131 {
        %0 = affine.load %c[%i, %j] : memref<101x167xi16>
        %1 = affine.load %a[%i, %l] : memref<101x131xi16>
        %2 = affine.load %b[%l, %j] : memref<131x167xi16>
        %3 = arith.addi %1, %2 : i16
        %4 = arith.minsi %0, %3 : i16
        affine.store %4, %c[%i, %j] : memref<101x167xi16>
      }
    }
  }
  return
}
