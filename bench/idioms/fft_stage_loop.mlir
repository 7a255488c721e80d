// A radix-2 transform whose stage is a loop counter.
func.func @fft_stage_loop(%re: memref<1024xf32>, %im: memref<1024xf32>, %w: memref<512x2xf32>) {
  %c0 = arith.constant 1 : i32
  %c1 = arith.constant 9 : i32
  %c2 = arith.constant 0 : index
  %c3 = arith.constant 1 : index
  affine.for %i1 = 0 to 10 {
    %v2 = arith.index_cast %i1 : index to i32
    %v3 = arith.shli %c0, %v2 : i32
    affine.for %i4 = 0 to 512 {
      %v5 = arith.index_cast %i4 : index to i32
      %v6 = arith.subi %v3, %c0 : i32
      %v7 = arith.andi %v5, %v6 : i32
      %v8 = arith.subi %v5, %v7 : i32
      %v9 = arith.shli %v8, %c0 : i32
      %v10 = arith.addi %v9, %v7 : i32
      %v11 = arith.addi %v10, %v3 : i32
      %v12 = arith.index_cast %i1 : index to i32
      %v13 = arith.subi %c1, %v12 : i32
      %v14 = arith.shli %v7, %v13 : i32
      %v15 = arith.index_cast %v14 : i32 to index
      %v16 = memref.load %w[%v15, %c2] : memref<512x2xf32>
      %v17 = arith.index_cast %v14 : i32 to index
      %v18 = memref.load %w[%v17, %c3] : memref<512x2xf32>
      %v19 = arith.index_cast %v11 : i32 to index
      %v20 = memref.load %re[%v19] : memref<1024xf32>
      %v21 = arith.index_cast %v11 : i32 to index
      %v22 = memref.load %im[%v21] : memref<1024xf32>
      %v23 = arith.mulf %v20, %v16 : f32
      %v24 = arith.mulf %v22, %v18 : f32
      %v25 = arith.subf %v23, %v24 : f32
      %v26 = arith.mulf %v20, %v18 : f32
      %v27 = arith.mulf %v22, %v16 : f32
      %v28 = arith.addf %v26, %v27 : f32
      %v29 = arith.index_cast %v10 : i32 to index
      %v30 = memref.load %re[%v29] : memref<1024xf32>
      %v31 = arith.index_cast %v10 : i32 to index
      %v32 = memref.load %im[%v31] : memref<1024xf32>
      %v33 = arith.addf %v30, %v25 : f32
      %v34 = arith.index_cast %v10 : i32 to index
      memref.store %v33, %re[%v34] : memref<1024xf32>
      %v35 = arith.addf %v32, %v28 : f32
      %v36 = arith.index_cast %v10 : i32 to index
      memref.store %v35, %im[%v36] : memref<1024xf32>
      %v37 = arith.subf %v30, %v25 : f32
      %v38 = arith.index_cast %v11 : i32 to index
      memref.store %v37, %re[%v38] : memref<1024xf32>
      %v39 = arith.subf %v32, %v28 : f32
      %v40 = arith.index_cast %v11 : i32 to index
      memref.store %v39, %im[%v40] : memref<1024xf32>
    }
  }
  return
}
