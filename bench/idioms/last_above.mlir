// The last position above a threshold.
func.func @last_above(%x: memref<90000xi16>, %y: memref<1xi32>) {
  %c0 = arith.constant -1 : i32
  %c1 = arith.constant 30000 : i16
  %r3 = affine.for %i1 = 0 to 90000 iter_args(%a2 = %c0) -> (i32) {
    %v4 = affine.load %x[%i1] : memref<90000xi16>
    %v5 = arith.cmpi sgt, %v4, %c1 : i16
    %v6 = arith.index_cast %i1 : index to i32
    %v7 = arith.select %v5, %v6, %a2 : i32
    affine.yield %v7 : i32
  }
  affine.store %r3, %y[0] : memref<1xi32>
  return
}
