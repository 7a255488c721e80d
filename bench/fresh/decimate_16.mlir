// A 16-bit filter that keeps every sixteenth output.
func.func @decimate_16(%x: memref<48097xi16>, %h: memref<81xi16>, %y: memref<3001xi32>) {
  %c0 = arith.constant 0 : i32
  affine.for %i = 0 to 3001 {
    %0 = affine.for %j = 0 to 81 iter_args(%j_acc = %c0) -> (i32) {
      %1 = affine.load %x[%i * 16 + %j] : memref<48097xi16>
      %2 = arith.extsi %1 : i16 to i32
      %3 = affine.load %h[%j] : memref<81xi16>
      %4 = arith.extsi %3 : i16 to i32
      %5 = arith.muli %2, %4 : i32
      %6 = arith.addi %j_acc, %5 : i32
      affine.yield %6 : i32
    }
    affine.store %0, %y[%i] : memref<3001xi32>
  }
  return
}
