// A fully connected layer: 8-bit inputs, one weight row per output, 32-bit sums.
func.func @matmul_i8(%a: memref<144x384xi8>, %w: memref<96x384xi8>, %c: memref<144x96xi32>) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c96 = arith.constant 96 : i32
  %c144 = arith.constant 144 : i32
  %c384 = arith.constant 384 : i32
  %init = arith.constant 0 : i32
  scf.for %i = %c0 to %c144 step %c1 : i32 {
    %i_index = arith.index_cast %i : i32 to index
    scf.for %j = %c0 to %c96 step %c1 : i32 {
      %j_index = arith.index_cast %j : i32 to index
      %0 = scf.for %k = %c0 to %c384 step %c1 iter_args(%k_acc = %init) -> (i32) : i32 {
        %k_index = arith.index_cast %k : i32 to index
        %1 = memref.load %a[%i_index, %k_index] : memref<144x384xi8>
        %2 = arith.extsi %1 : i8 to i32
        %3 = memref.load %w[%j_index, %k_index] : memref<96x384xi8>
        %4 = arith.extsi %3 : i8 to i32
        %5 = arith.muli %2, %4 : i32
        %6 = arith.addi %k_acc, %5 : i32
        scf.yield %6 : i32
      }
      memref.store %0, %c[%i_index, %j_index] : memref<144x96xi32>
    }
  }
  return
}
