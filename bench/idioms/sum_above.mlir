// Sums the samples above a threshold, under a branch.
func.func @sum_above(%x: memref<90000xi32>, %y: memref<1xi32>) {
  %c0 = arith.constant 1000 : i32
  affine.for %i1 = 0 to 90000 {
    %v2 = affine.load %x[%i1] : memref<90000xi32>
    %v3 = arith.cmpi sgt, %v2, %c0 : i32
    scf.if %v3 {
      %v4 = affine.load %y[0] : memref<1xi32>
      %v5 = arith.addi %v4, %v2 : i32
      affine.store %v5, %y[0] : memref<1xi32>
    }
  }
  return
}
