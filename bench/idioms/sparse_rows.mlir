// A sparse matrix with 12 entries a row, times a vector.
func.func @sparse_rows(%v: memref<3000x12xf32>, %c: memref<3000x12xi32>, %x: memref<4096xf32>, %y: memref<3000xf32>) {
  %c0 = arith.constant 0.00000000e+00 : f32
  %c1 = arith.constant 4095 : i32
  affine.for %i1 = 0 to 3000 {
    %r4 = affine.for %i2 = 0 to 12 iter_args(%a3 = %c0) -> (f32) {
      %v5 = affine.load %v[%i1, %i2] : memref<3000x12xf32>
      %v6 = affine.load %c[%i1, %i2] : memref<3000x12xi32>
      %v7 = arith.andi %v6, %c1 : i32
      %v8 = arith.index_cast %v7 : i32 to index
      %v9 = memref.load %x[%v8] : memref<4096xf32>
      %v10 = arith.mulf %v5, %v9 : f32
      %v11 = arith.addf %a3, %v10 : f32
      affine.yield %v11 : f32
    }
    affine.store %r4, %y[%i1] : memref<3000xf32>
  }
  return
}
