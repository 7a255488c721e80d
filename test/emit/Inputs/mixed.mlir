// One loop of floats and one of bytes.
func.func @mixed(%x: memref<333xf32>, %a: memref<333xi8>, %b: memref<333xi8>) {
  %most = arith.constant 255 : i32
  affine.for %i = 0 to 333 {
    %0 = affine.load %x[%i] : memref<333xf32>
    %1 = arith.mulf %0, %0 : f32
    %2 = math.tanh %1 : f32
    affine.store %2, %x[%i] : memref<333xf32>
  }
  affine.for %i = 0 to 333 {
    %0 = affine.load %a[%i] : memref<333xi8>
    %1 = affine.load %b[%i] : memref<333xi8>
    %2 = arith.extui %0 : i8 to i32
    %3 = arith.extui %1 : i8 to i32
    %4 = arith.addi %2, %3 : i32
    %5 = arith.minsi %4, %most : i32
    %6 = arith.trunci %5 : i32 to i8
    affine.store %6, %b[%i] : memref<333xi8>
  }
  return
}
