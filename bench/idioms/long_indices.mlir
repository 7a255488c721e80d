// Looks up by 64-bit indices, as frameworks have them.
func.func @long_indices(%t: memref<1024xf32>, %ix: memref<20000xi64>, %y: memref<20000xf32>) {
  %c0 = arith.constant 1023 : i64
  affine.for %i1 = 0 to 20000 {
    %v2 = affine.load %ix[%i1] : memref<20000xi64>
    %v3 = arith.andi %v2, %c0 : i64
    %v4 = arith.index_cast %v3 : i64 to index
    %v5 = memref.load %t[%v4] : memref<1024xf32>
    affine.store %v5, %y[%i1] : memref<20000xf32>
  }
  return
}
