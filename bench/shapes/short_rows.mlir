// Adds two arrays whose rows are short.
func.func @short_rows(%a: memref<97x53x11xi16>, %b: memref<97x53x11xi16>, %c: memref<97x53x11xi16>) {
  affine.for %z = 0 to 97 {
    affine.for %y = 0 to 53 {
      affine.for %x = 0 to 11 {
        %0 = affine.load %a[%z, %y, %x] : memref<97x53x11xi16>
        %1 = affine.load %b[%z, %y, %x] : memref<97x53x11xi16>
        %2 = arith.addi %0, %1 : i16
        affine.store %2, %c[%z, %y, %x] : memref<97x53x11xi16>
      }
    }
  }
  return
}
