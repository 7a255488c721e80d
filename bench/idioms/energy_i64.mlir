// The energy of 16-bit samples in 64 bits.
func.func @energy_i64(%x: memref<100000xi16>, %y: memref<1xi64>) {
  %c0 = arith.constant 0 : i64
  %r3 = affine.for %i1 = 0 to 100000 iter_args(%a2 = %c0) -> (i64) {
    %v4 = affine.load %x[%i1] : memref<100000xi16>
    %v5 = arith.extsi %v4 : i16 to i64
    %v6 = arith.muli %v5, %v5 : i64
    %v7 = arith.addi %a2, %v6 : i64
    affine.yield %v7 : i64
  }
  affine.store %r3, %y[0] : memref<1xi64>
  return
}
