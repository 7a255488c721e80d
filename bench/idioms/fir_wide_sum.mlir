// A Q15 filter with a 64-bit sum, as DSP libraries have it.
func.func @fir_wide_sum(%x: memref<8063xi16>, %h: memref<64xi16>, %y: memref<8000xi16>) {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 15 : i64
  %c2 = arith.constant -32768 : i64
  %c3 = arith.constant 32767 : i64
  affine.for %i1 = 0 to 8000 {
    %r4 = affine.for %i2 = 0 to 64 iter_args(%a3 = %c0) -> (i64) {
      %v5 = affine.load %x[%i1 + %i2] : memref<8063xi16>
      %v6 = arith.extsi %v5 : i16 to i32
      %v7 = affine.load %h[%i2] : memref<64xi16>
      %v8 = arith.extsi %v7 : i16 to i32
      %v9 = arith.muli %v6, %v8 : i32
      %v10 = arith.extsi %v9 : i32 to i64
      %v11 = arith.addi %a3, %v10 : i64
      affine.yield %v11 : i64
    }
    %v12 = arith.shrsi %r4, %c1 : i64
    %v13 = arith.maxsi %v12, %c2 : i64
    %v14 = arith.minsi %v13, %c3 : i64
    %v15 = arith.trunci %v14 : i64 to i16
    affine.store %v15, %y[%i1] : memref<8000xi16>
  }
  return
}
