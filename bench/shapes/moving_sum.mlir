// A running sum of a window, on several channels.
func.func @moving_sum(%x: memref<24x4033xi32>, %y: memref<24x4002xi32>) {
  affine.for %m = 0 to 24 {
    affine.for %i = 0 to 4001 {
      %0 = affine.load %y[%m, %i] : memref<24x4002xi32>
      %1 = affine.load %x[%m, %i + 32] : memref<24x4033xi32>
      %2 = arith.addi %0, %1 : i32
      %3 = affine.load %x[%m, %i] : memref<24x4033xi32>
      %4 = arith.subi %2, %3 : i32
      affine.store %4, %y[%m, %i + 1] : memref<24x4002xi32>
    }
  }
  return
}
