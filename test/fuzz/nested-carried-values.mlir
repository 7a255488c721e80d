// An inner loop continues the cell of the outer one.
// RUN: sluice check %s _ _ _ _ _ --target base --scratchpad 4096 --fp strict --seed 755 --sim iss --reorder 755
func.func @kernel(%a1: memref<3xi16>, %a5: memref<3xi16>, %a15: memref<2x2xi16>, %a17: memref<3x2x2xi16>, %a21: memref<3xi16>) {
  %a2 = memref.alloc() : memref<3x3xi32>
  affine.for %i22 = 0 to 3 {
    affine.for %i23 = 0 to 3 {
      %24 = arith.constant 3 : i32
      affine.store %24, %a2[%i22, %i23] : memref<3x3xi32>
    }
  }
  affine.for %i0 = 1 to 3 {
    %3 = affine.load %a2[%i0, 2] : memref<3x3xi32>
    %4 = arith.trunci %3 : i32 to i16
    %6 = affine.load %a5[%i0] : memref<3xi16>
    %7 = arith.addi %4, %6 : i16
    affine.store %7, %a1[%i0] : memref<3xi16>
    %8 = arith.constant 3 : i16
    %r11 = affine.for %i9 = 0 to 2 iter_args(%v10 = %8) -> (i16) {
      %r14 = affine.for %i12 = 0 to 2 iter_args(%v13 = %v10) -> (i16) {
        %16 = affine.load %a15[%i9, %i12] : memref<2x2xi16>
        %18 = affine.load %a17[%i0, %i9, %i12] : memref<3x2x2xi16>
        %19 = arith.addi %16, %18 : i16
        %20 = arith.addi %v13, %19 : i16
        affine.yield %20 : i16
      }
      affine.yield %r14 : i16
    }
    affine.store %r11, %a21[%i0] : memref<3xi16>
  }
  memref.dealloc %a2 : memref<3x3xi32>
  return
}
