// Counts the changes of sign.
func.func @zero_crossings(%x: memref<150000xi16>, %y: memref<1xi32>) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 0 : i16
  %r3 = affine.for %i1 = 1 to 150000 iter_args(%a2 = %c0) -> (i32) {
    %v4 = affine.load %x[%i1] : memref<150000xi16>
    %v5 = affine.load %x[%i1 - 1] : memref<150000xi16>
    %v6 = arith.xori %v4, %v5 : i16
    %v7 = arith.cmpi slt, %v6, %c1 : i16
    %v8 = arith.extui %v7 : i1 to i32
    %v9 = arith.addi %a2, %v8 : i32
    affine.yield %v9 : i32
  }
  affine.store %r3, %y[0] : memref<1xi32>
  return
}
