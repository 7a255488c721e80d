// Distances between binary descriptors.
func.func @hamming(%a: memref<100x8xi32>, %b: memref<200x8xi32>, %y: memref<100x200xi32>) {
  %c0 = arith.constant 0 : i32
  affine.for %i1 = 0 to 100 {
    affine.for %i2 = 0 to 200 {
      %r5 = affine.for %i3 = 0 to 8 iter_args(%a4 = %c0) -> (i32) {
        %v6 = affine.load %a[%i1, %i3] : memref<100x8xi32>
        %v7 = affine.load %b[%i2, %i3] : memref<200x8xi32>
        %v8 = arith.xori %v6, %v7 : i32
        %v9 = math.ctpop %v8 : i32
        %v10 = arith.addi %a4, %v9 : i32
        affine.yield %v10 : i32
      }
      affine.store %r5, %y[%i1, %i2] : memref<100x200xi32>
    }
  }
  return
}
