// A guard in the tile needs 32-bit lane numbers, which allow fewer lanes than the plan has.
// RUN: sluice check %s _ _ _ --target tiny --scratchpad 4096 --fp strict --seed 1 --sim iss --reorder 1
func.func @kernel(%a11: memref<58x15xi8>, %a13: memref<58x15x2xi8>, %a17: memref<58xi8>) {
  affine.for %i0 = 0 to 58 {
    %1 = arith.constant 3 : i8
    %2 = arith.constant 3 : i8
    %r5, %r7 = affine.for %i3 = 0 to 15 iter_args(%v4 = %1, %v6 = %2) -> (i8, i8) {
      %8 = arith.index_cast %i0 : index to i32
      %9 = arith.trunci %8 : i32 to i8
      %10 = arith.addi %v4, %9 : i8
      %12 = affine.load %a11[%i0, %i3] : memref<58x15xi8>
      %14 = affine.load %a13[%i0, %i3, 1] : memref<58x15x2xi8>
      %15 = arith.addi %12, %14 : i8
      %16 = arith.addi %v6, %15 : i8
      affine.yield %10, %16 : i8, i8
    }
    affine.store %r7, %a17[%i0] : memref<58xi8>
  }
  return
}
