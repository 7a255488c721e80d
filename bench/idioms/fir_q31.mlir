// A Q31 filter with a 64-bit sum.
func.func @fir_q31(%x: memref<4031xi32>, %h: memref<32xi32>, %y: memref<4000xi32>) {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 31 : i64
  affine.for %i1 = 0 to 4000 {
    %r4 = affine.for %i2 = 0 to 32 iter_args(%a3 = %c0) -> (i64) {
      %v5 = affine.load %x[%i1 + %i2] : memref<4031xi32>
      %v6 = arith.extsi %v5 : i32 to i64
      %v7 = affine.load %h[%i2] : memref<32xi32>
      %v8 = arith.extsi %v7 : i32 to i64
      %v9 = arith.muli %v6, %v8 : i64
      %v10 = arith.addi %a3, %v9 : i64
      affine.yield %v10 : i64
    }
    %v11 = arith.shrsi %r4, %c1 : i64
    %v12 = arith.trunci %v11 : i64 to i32
    affine.store %v12, %y[%i1] : memref<4000xi32>
  }
  return
}
