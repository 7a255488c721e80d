// RUN: sluice check %s _ _ _ --target base --scratchpad 4096 --fp strict --seed 1 --sim iss --reorder 1
func.func @kernel(%a2: memref<47xi32>, %a9: memref<46x8x8xi32>, %a10: memref<46x8x8xi32>) {
  affine.for %i0 = 0 to 46 {
    affine.for %i1 = 0 to 8 {
      %3 = affine.load %a2[%i0] : memref<47xi32>
      %4 = affine.load %a2[%i0 + 1] : memref<47xi32>
      %5 = arith.addi %3, %4 : i32
      affine.store %5, %a2[%i0] : memref<47xi32>
    }
  }
  affine.for %i6 = 0 to 46 {
    affine.for %i7 = 0 to 8 {
      affine.for %i8 = 0 to 8 {
        %11 = affine.load %a10[%i6, %i7, %i8] : memref<46x8x8xi32>
        affine.store %11, %a9[%i6, %i7, %i8] : memref<46x8x8xi32>
      }
    }
  }
  return
}
