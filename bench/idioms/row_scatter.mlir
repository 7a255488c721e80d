// Writes rows to places that a table gives.
func.func @row_scatter(%x: memref<500x64xf32>, %ix: memref<500xi32>, %y: memref<8192x64xf32>) {
  %c0 = arith.constant 8191 : i32
  %c1 = arith.constant 2.00000000e+00 : f32
  affine.for %i1 = 0 to 500 {
    %v2 = affine.load %ix[%i1] : memref<500xi32>
    %v3 = arith.andi %v2, %c0 : i32
    affine.for %i4 = 0 to 64 {
      %v5 = affine.load %x[%i1, %i4] : memref<500x64xf32>
      %v6 = arith.mulf %v5, %c1 : f32
      %v7 = arith.index_cast %v3 : i32 to index
      memref.store %v6, %y[%v7, %i4] : memref<8192x64xf32>
    }
  }
  return
}
