// RUN: sluice check %s --sim iss
func.func @kernel(%a: memref<64xi32>, %b: memref<64xi32>) {
  %lowest = arith.constant -2147483648 : i32
  %four = arith.constant 4 : i32
  affine.for %i = 0 to 64 {
    %0 = arith.ceildivsi %lowest, %four : i32
    affine.store %0, %a[%i] : memref<64xi32>
    %1 = affine.load %b[%i] : memref<64xi32>
    %2 = arith.andi %1, %lowest : i32
    %3 = arith.ceildivsi %2, %four : i32
    affine.store %3, %b[%i] : memref<64xi32>
  }
  return
}
