// A buffer fetched under the step before must leave room for the step after.
// RUN: sluice check %s _ _ _ _ _ _ --target base --scratchpad 4096 --fp strict --seed 1 --sim iss --reorder 1
func.func @kernel(%a2: memref<52xi16>, %a14: memref<52x15x19xi16>, %a21: memref<52xi16>, %a22: memref<52xi16>, %a25: memref<52x15x11xi16>, %a28: memref<52x15x11xi16>) {
  affine.for %i0 = 0 to 52 step 3 {
    %1 = arith.constant 3 : i16
    %3 = affine.load %a2[%i0] : memref<52xi16>
    %r6, %r8 = affine.for %i4 = 0 to 15 iter_args(%v5 = %1, %v7 = %3) -> (i16, i16) {
      %r11, %r13 = affine.for %i9 = 0 to 18 step 3 iter_args(%v10 = %v5, %v12 = %v7) -> (i16, i16) {
        %15 = affine.load %a14[%i0, %i4, %i9] : memref<52x15x19xi16>
        %16 = arith.addi %v10, %15 : i16
        %17 = affine.load %a14[%i0, %i4, %i9 + 1] : memref<52x15x19xi16>
        %18 = arith.constant 1 : i16
        %19 = arith.shrsi %17, %18 : i16
        %20 = arith.addi %v12, %19 : i16
        affine.yield %16, %20 : i16, i16
      }
      affine.yield %r11, %r13 : i16, i16
    }
    affine.store %r6, %a21[%i0] : memref<52xi16>
    affine.store %r8, %a22[%i0] : memref<52xi16>
    affine.for %i23 = 0 to 15 {
      affine.for %i24 = max affine_map<(d) -> (0, d - 1)>(%i23) to min affine_map<(d) -> (9, d + 6)>(%i23) {
        %26 = affine.vector_load %a25[%i0, %i23, %i24] : memref<52x15x11xi16>, vector<3xi16>
        %27 = arith.muli %26, %26 : vector<3xi16>
        affine.vector_store %27, %a28[%i0, %i23, %i24] : memref<52x15x11xi16>, vector<3xi16>
      }
    }
  }
  return
}
