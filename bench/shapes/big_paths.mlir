// All-pairs shortest paths on a matrix larger than the scratchpad.
func.func @big_paths(%path: memref<191x191xi32>) {
  affine.for %k = 0 to 191 {
    affine.for %i = 0 to 191 {
      affine.for %j = 0 to 191 {
        %0 = affine.load %path[%i, %j] : memref<191x191xi32>
        %1 = affine.load %path[%i, %k] : memref<191x191xi32>
        %2 = affine.load %path[%k, %j] : memref<191x191xi32>
        %3 = arith.addi %1, %2 : i32
        %4 = arith.minsi %0, %3 : i32
        affine.store %4, %path[%i, %j] : memref<191x191xi32>
      }
    }
  }
  return
}
