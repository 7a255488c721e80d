// Counters that the loop carries, as C with pointers gives.
func.func @pointer_walk(%x: memref<60000xf32>, %y: memref<30000xf32>) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %r3 = affine.for %i1 = 0 to 30000 iter_args(%a2 = %c0) -> (i32) {
    %v4 = arith.index_cast %a2 : i32 to index
    %v5 = memref.load %x[%v4] : memref<60000xf32>
    %v6 = arith.addi %a2, %c1 : i32
    %v7 = arith.index_cast %v6 : i32 to index
    %v8 = memref.load %x[%v7] : memref<60000xf32>
    %v9 = arith.addf %v5, %v8 : f32
    affine.store %v9, %y[%i1] : memref<30000xf32>
    %v10 = arith.addi %a2, %c2 : i32
    affine.yield %v10 : i32
  }
  return
}
