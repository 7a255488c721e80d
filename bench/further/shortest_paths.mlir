// All-pairs shortest paths, in place.
func.func @shortest_paths(%path: memref<109x109xi32>) {
  affine.for %k = 0 to 109 {
    affine.for %i = 0 to 109 {
      affine.for %j = 0 to 109 {
        %0 = affine.load %path[%i, %j] : memref<109x109xi32>
        %1 = affine.load %path[%i, %k] : memref<109x109xi32>
        %2 = affine.load %path[%k, %j] : memref<109x109xi32>
        %3 = arith.addi %1, %2 : i32
        %4 = arith.minsi %0, %3 : i32
        affine.store %4, %path[%i, %j] : memref<109x109xi32>
      }
    }
  }
  return
}
