// Running sums along a few long rows.
func.func @prefix_rows(%a: memref<40x2003xi32>, %o: memref<40x2003xi32>) {
  %c0 = arith.constant 0 : i32
  affine.for %y = 0 to 40 {
    %0 = affine.for %x = 0 to 2003 iter_args(%x_acc = %c0) -> (i32) {
      %1 = affine.load %a[%y, %x] : memref<40x2003xi32>
      %2 = arith.addi %x_acc, %1 : i32
      affine.store %2, %o[%y, %x] : memref<40x2003xi32>
      affine.yield %2 : i32
    }
  }
  return
}
