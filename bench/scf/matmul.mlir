// c += a * b.
func.func @matmul(%a: memref<160x176xf32>, %b: memref<176x192xf32>, %c: memref<160x192xf32>) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c160 = arith.constant 160 : i32
  %c176 = arith.constant 176 : i32
  %c192 = arith.constant 192 : i32
  scf.for %i = %c0 to %c160 step %c1 : i32 {
    %i_index = arith.index_cast %i : i32 to index
    scf.for %j = %c0 to %c192 step %c1 : i32 {
      %j_index = arith.index_cast %j : i32 to index
      scf.for %k = %c0 to %c176 step %c1 : i32 {
        %k_index = arith.index_cast %k : i32 to index
        %0 = memref.load %c[%i_index, %j_index] : memref<160x192xf32>
        %1 = memref.load %a[%i_index, %k_index] : memref<160x176xf32>
        %2 = memref.load %b[%k_index, %j_index] : memref<176x192xf32>
        %3 = arith.mulf %1, %2 : f32
        %4 = arith.addf %0, %3 : f32
        memref.store %4, %c[%i_index, %j_index] : memref<160x192xf32>
      }
    }
  }
  return
}
