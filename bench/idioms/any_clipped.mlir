// Whether any sample is at full scale.
func.func @any_clipped(%x: memref<200000xi16>, %y: memref<1xi8>) {
  %c0 = arith.constant 0 : i1
  %c1 = arith.constant 32000 : i16
  %r3 = affine.for %i1 = 0 to 200000 iter_args(%a2 = %c0) -> (i1) {
    %v4 = affine.load %x[%i1] : memref<200000xi16>
    %v5 = arith.cmpi sgt, %v4, %c1 : i16
    %v6 = arith.ori %a2, %v5 : i1
    affine.yield %v6 : i1
  }
  %v7 = arith.extui %r3 : i1 to i8
  affine.store %v7, %y[0] : memref<1xi8>
  return
}
