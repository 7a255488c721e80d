// Interpolates at positions that come from float arithmetic.
func.func @linear_resample(%x: memref<44200xf32>, %y: memref<48000xf32>) {
  %c0 = arith.constant 9.18750000e-01 : f32
  %c1 = arith.constant 1 : i32
  affine.for %i1 = 0 to 48000 {
    %v2 = arith.index_cast %i1 : index to i32
    %v3 = arith.sitofp %v2 : i32 to f32
    %v4 = arith.mulf %v3, %c0 : f32
    %v5 = arith.fptosi %v4 : f32 to i32
    %v6 = arith.sitofp %v5 : i32 to f32
    %v7 = arith.subf %v4, %v6 : f32
    %v8 = arith.index_cast %v5 : i32 to index
    %v9 = memref.load %x[%v8] : memref<44200xf32>
    %v10 = arith.addi %v5, %c1 : i32
    %v11 = arith.index_cast %v10 : i32 to index
    %v12 = memref.load %x[%v11] : memref<44200xf32>
    %v13 = arith.subf %v12, %v9 : f32
    %v14 = arith.mulf %v13, %v7 : f32
    %v15 = arith.addf %v9, %v14 : f32
    affine.store %v15, %y[%i1] : memref<48000xf32>
  }
  return
}
