// Scales an array in place, and returns the sum that it had.
func.func @scale_rows(%a: memref<?x8xi32>, %factor: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %rows = memref.dim %a, %c0 : memref<?x8xi32>
  %total = affine.for %i = 0 to %rows iter_args(%before = %zero) -> i32 {
    %after = affine.for %j = 0 to 8 iter_args(%sum = %before) -> i32 {
      %value = affine.load %a[%i, %j] : memref<?x8xi32>
      %scaled = arith.muli %value, %factor : i32
      affine.store %scaled, %a[%i, %j] : memref<?x8xi32>
      %next = arith.addi %sum, %value : i32
      affine.yield %next : i32
    }
    affine.yield %after : i32
  }
  return %total : i32
}
