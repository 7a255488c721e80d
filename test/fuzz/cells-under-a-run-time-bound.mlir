// Cells under a loop of run-time length have no size, so their statements stay together.
// RUN: sluice check %s _ _ _ _ _ _ _ 70 --target base --scratchpad 4096 --fp strict --seed 1 --sim iss --reorder 1
func.func @kernel(%a2: memref<70x49xi8>, %a3: memref<2x49xi8>, %a15: memref<70x2xi8>, %a19: memref<70x2xi8>, %a22: memref<70xi8>, %a23: memref<70xi8>, %a27: memref<70x2xi8>, %n5: index) {
  %a25 = memref.alloca() : memref<i8>
  %30 = arith.constant 3 : i8
  affine.store %30, %a25[] : memref<i8>
  affine.for %i0 = 0 to 2 {
    affine.for %i1 = 0 to 49 {
      %4 = affine.load %a3[%i0, %i1] : memref<2x49xi8>
      affine.store %4, %a2[%i0, %i1] : memref<70x49xi8>
    }
  }
  affine.for %i6 = 0 to %n5 {
    %7 = arith.constant 3 : i8
    %8 = arith.constant 3 : i8
    %r11, %r13 = affine.for %i9 = 0 to 2 iter_args(%v10 = %7, %v12 = %8) -> (i8, i8) {
      %14 = affine.load %a2[%i6, %i9] : memref<70x49xi8>
      %16 = affine.load %a15[%i6, %i9] : memref<70x2xi8>
      %17 = arith.muli %14, %16 : i8
      %18 = arith.addi %v10, %17 : i8
      %20 = affine.load %a19[%i6, %i9] : memref<70x2xi8>
      %21 = arith.addi %v12, %20 : i8
      affine.yield %18, %21 : i8, i8
    }
    affine.store %r11, %a22[%i6] : memref<70xi8>
    affine.store %r13, %a23[%i6] : memref<70xi8>
    affine.for %i24 = 0 to 2 {
      %26 = affine.load %a25[] : memref<i8>
      %28 = affine.load %a27[%i6, %i24] : memref<70x2xi8>
      %29 = arith.addi %26, %28 : i8
      affine.store %29, %a25[] : memref<i8>
    }
  }
  return
}
