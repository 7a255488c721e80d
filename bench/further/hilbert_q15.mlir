// A Q15 filter that uses every second sample, with saturation.
func.func @hilbert_q15(%x: memref<30057xi16>, %h: memref<23xi16>, %y: memref<30011xi16>) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 15 : i32
  %c2 = arith.constant -32768 : i32
  %c3 = arith.constant 32767 : i32
  affine.for %i = 0 to 30011 {
    %0 = affine.for %j = 0 to 23 iter_args(%j_acc = %c0) -> (i32) {
      %1 = affine.load %x[%i + %j * 2] : memref<30057xi16>
      %2 = arith.extsi %1 : i16 to i32
      %3 = affine.load %h[%j] : memref<23xi16>
      %4 = arith.extsi %3 : i16 to i32
      %5 = arith.muli %2, %4 : i32
      %6 = arith.addi %j_acc, %5 : i32
      affine.yield %6 : i32
    }
    %7 = arith.shrsi %0, %c1 : i32
    %8 = arith.maxsi %7, %c2 : i32
    %9 = arith.minsi %8, %c3 : i32
    %10 = arith.trunci %9 : i32 to i16
    affine.store %10, %y[%i] : memref<30011xi16>
  }
  return
}
