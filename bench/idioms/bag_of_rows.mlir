// Sums eight looked-up rows for each result.
func.func @bag_of_rows(%t: memref<4096x96xf32>, %ix: memref<200x8xi32>, %y: memref<200x96xf32>) {
  %c0 = arith.constant 0.00000000e+00 : f32
  %c1 = arith.constant 4095 : i32
  affine.for %i1 = 0 to 200 {
    affine.for %i2 = 0 to 96 {
      %r5 = affine.for %i3 = 0 to 8 iter_args(%a4 = %c0) -> (f32) {
        %v6 = affine.load %ix[%i1, %i3] : memref<200x8xi32>
        %v7 = arith.andi %v6, %c1 : i32
        %v8 = arith.index_cast %v7 : i32 to index
        %v9 = memref.load %t[%v8, %i2] : memref<4096x96xf32>
        %v10 = arith.addf %a4, %v9 : f32
        affine.yield %v10 : f32
      }
      affine.store %r5, %y[%i1, %i2] : memref<200x96xf32>
    }
  }
  return
}
