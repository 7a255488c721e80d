// A sparse matrix with rows of different lengths.
func.func @csr_product(%p: memref<1001xi32>, %v: memref<16000xf32>, %c: memref<16000xi32>, %x: memref<2048xf32>, %y: memref<1000xf32>) {
  %c0 = arith.constant 7 : i32
  %c1 = arith.constant 0.00000000e+00 : f32
  %c2 = arith.constant 1 : index
  %c3 = arith.constant 2047 : i32
  affine.for %i1 = 0 to 1000 {
    %v2 = affine.apply affine_map<(d0) -> (d0 * 16)>(%i1)
    %v3 = arith.index_cast %v2 : index to i32
    %v4 = arith.index_cast %v3 : i32 to index
    %v5 = affine.apply affine_map<(d0) -> (d0 * 16 + 8)>(%i1)
    %v6 = arith.index_cast %v5 : index to i32
    %v7 = affine.load %p[%i1] : memref<1001xi32>
    %v8 = arith.andi %v7, %c0 : i32
    %v9 = arith.addi %v6, %v8 : i32
    %v10 = arith.index_cast %v9 : i32 to index
    %v11 = scf.for %v12 = %v4 to %v10 step %c2 iter_args(%v13 = %c1) -> f32 {
      %v14 = memref.load %v[%v12] : memref<16000xf32>
      %v15 = memref.load %c[%v12] : memref<16000xi32>
      %v16 = arith.andi %v15, %c3 : i32
      %v17 = arith.index_cast %v16 : i32 to index
      %v18 = memref.load %x[%v17] : memref<2048xf32>
      %v19 = arith.mulf %v14, %v18 : f32
      %v20 = arith.addf %v13, %v19 fastmath<reassoc,contract> : f32
      scf.yield %v20 : f32
    }
    affine.store %v11, %y[%i1] : memref<1000xf32>
  }
  return
}
