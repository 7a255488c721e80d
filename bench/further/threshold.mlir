// Keeps the samples above a level and zeroes the rest, in 16 bits.
func.func @threshold(%x: memref<911x347xi16>, %y: memref<911x347xi16>) {
  %c0 = arith.constant 1000 : i16
  %c1 = arith.constant 0 : i16
  affine.for %i = 0 to 911 {
    affine.for %j = 0 to 347 {
      %0 = affine.load %x[%i, %j] : memref<911x347xi16>
      %1 = arith.cmpi sgt, %0, %c0 : i16
      %2 = arith.select %1, %0, %c1 : i16
      affine.store %2, %y[%i, %j] : memref<911x347xi16>
    }
  }
  return
}
