func.func @scale(%x: memref<5000xi32>, %factor: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %sum = affine.for %i = 0 to 5000 iter_args(%partial = %zero) -> i32 {
    %old = affine.load %x[%i] : memref<5000xi32>
    %new = arith.muli %old, %factor : i32
    affine.store %new, %x[%i] : memref<5000xi32>
    %next = arith.addi %partial, %old : i32
    affine.yield %next : i32
  }
  return %sum : i32
}
