// Marks the pixels that changed between two frames.
func.func @frame_difference(%a: memref<359x641xi8>, %b: memref<359x641xi8>, %o: memref<359x641xi8>) {
  %c0 = arith.constant 20 : i8
  %c1 = arith.constant -1 : i8
  %c2 = arith.constant 0 : i8
  affine.for %y = 0 to 359 {
    affine.for %x = 0 to 641 {
      %0 = affine.load %a[%y, %x] : memref<359x641xi8>
      %1 = affine.load %b[%y, %x] : memref<359x641xi8>
      %2 = arith.maxsi %0, %1 : i8
      %3 = arith.minsi %0, %1 : i8
      %4 = arith.subi %2, %3 : i8
      %5 = arith.cmpi ugt, %4, %c0 : i8
      %6 = arith.select %5, %c1, %c2 : i8
      affine.store %6, %o[%y, %x] : memref<359x641xi8>
    }
  }
  return
}
