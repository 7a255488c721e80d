// Looks rows up in a table that is larger than the scratchpad.
func.func @row_gather(%t: memref<8192x64xf32>, %ix: memref<500xi32>, %y: memref<500x64xf32>) {
  %c0 = arith.constant 8191 : i32
  affine.for %i1 = 0 to 500 {
    %v2 = affine.load %ix[%i1] : memref<500xi32>
    %v3 = arith.andi %v2, %c0 : i32
    affine.for %i4 = 0 to 64 {
      %v5 = arith.index_cast %v3 : i32 to index
      %v6 = memref.load %t[%v5, %i4] : memref<8192x64xf32>
      affine.store %v6, %y[%i1, %i4] : memref<500x64xf32>
    }
  }
  return
}
