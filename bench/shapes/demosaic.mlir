// Half-size colour from a Bayer mosaic.
func.func @demosaic(%a: memref<422x346xi16>, %o: memref<211x173x3xi16>) {
  %c0 = arith.constant 1 : i16
  affine.for %y = 0 to 211 {
    affine.for %x = 0 to 173 {
      %0 = affine.load %a[%y * 2, %x * 2] : memref<422x346xi16>
      affine.store %0, %o[%y, %x, 0] : memref<211x173x3xi16>
      %1 = affine.load %a[%y * 2, %x * 2 + 1] : memref<422x346xi16>
      %2 = affine.load %a[%y * 2 + 1, %x * 2] : memref<422x346xi16>
      %3 = arith.addi %1, %2 : i16
      %4 = arith.shrsi %3, %c0 : i16
      affine.store %4, %o[%y, %x, 1] : memref<211x173x3xi16>
      %5 = affine.load %a[%y * 2 + 1, %x * 2 + 1] : memref<422x346xi16>
      affine.store %5, %o[%y, %x, 2] : memref<211x173x3xi16>
    }
  }
  return
}
