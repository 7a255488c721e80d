// Keeps the samples above a threshold.
func.func @compress_above(%x: memref<20000xf32>, %y: memref<20000xf32>, %n: memref<1xi32>) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 0.00000000e+00 : f32
  %r3 = affine.for %i1 = 0 to 20000 iter_args(%a2 = %c0) -> (i32) {
    %v4 = affine.load %x[%i1] : memref<20000xf32>
    %v5 = arith.index_cast %a2 : i32 to index
    memref.store %v4, %y[%v5] : memref<20000xf32>
    %v6 = arith.cmpf ogt, %v4, %c1 : f32
    %v7 = arith.extui %v6 : i1 to i32
    %v8 = arith.addi %a2, %v7 : i32
    affine.yield %v8 : i32
  }
  affine.store %r3, %n[0] : memref<1xi32>
  return
}
