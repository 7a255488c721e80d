// Single elements of a table that is larger than the scratchpad.
func.func @scattered_lookup(%t: memref<262144xf32>, %ix: memref<5000xi32>, %y: memref<5000xf32>) {
  %c0 = arith.constant 262143 : i32
  %c1 = arith.constant 5.00000000e-01 : f32
  affine.for %i1 = 0 to 5000 {
    %v2 = affine.load %ix[%i1] : memref<5000xi32>
    %v3 = arith.andi %v2, %c0 : i32
    %v4 = arith.index_cast %v3 : i32 to index
    %v5 = memref.load %t[%v4] : memref<262144xf32>
    %v6 = arith.mulf %v5, %c1 : f32
    affine.store %v6, %y[%i1] : memref<5000xf32>
  }
  return
}
