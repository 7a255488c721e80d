// Sum of absolute differences of a 16x16 block at each offset of a search window.
func.func @sad(%block: memref<16x16xi8>, %window: memref<78x82xi8>, %cost: memref<63x67xi32>) {
  %c0 = arith.constant 0 : i32
  affine.for %y = 0 to 63 {
    affine.for %x = 0 to 67 {
      %0 = affine.for %i = 0 to 16 iter_args(%i_acc = %c0) -> (i32) {
        %1 = affine.for %j = 0 to 16 iter_args(%j_acc = %i_acc) -> (i32) {
          %2 = affine.load %block[%i, %j] : memref<16x16xi8>
          %3 = arith.extui %2 : i8 to i32
          %4 = affine.load %window[%y + %i, %x + %j] : memref<78x82xi8>
          %5 = arith.extui %4 : i8 to i32
          %6 = arith.subi %3, %5 : i32
          %7 = math.absi %6 : i32
          %8 = arith.addi %j_acc, %7 : i32
          affine.yield %8 : i32
        }
        affine.yield %1 : i32
      }
      affine.store %0, %cost[%y, %x] : memref<63x67xi32>
    }
  }
  return
}
