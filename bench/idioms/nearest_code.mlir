// The nearest of 512 code words to one vector.
func.func @nearest_code(%c: memref<512x40xf32>, %x: memref<40xf32>, %y: memref<1xi32>) {
  %c0 = arith.constant 0x7F800000 : f32
  %c1 = arith.constant 0 : i32
  %c2 = arith.constant 0.00000000e+00 : f32
  %r4, %r5 = affine.for %i1 = 0 to 512 iter_args(%a2 = %c0, %a3 = %c1) -> (f32, i32) {
    %r8 = affine.for %i6 = 0 to 40 iter_args(%a7 = %c2) -> (f32) {
      %v9 = affine.load %c[%i1, %i6] : memref<512x40xf32>
      %v10 = affine.load %x[%i6] : memref<40xf32>
      %v11 = arith.subf %v9, %v10 : f32
      %v12 = arith.mulf %v11, %v11 : f32
      %v13 = arith.addf %a7, %v12 : f32
      affine.yield %v13 : f32
    }
    %v14 = arith.cmpf olt, %r8, %a2 : f32
    %v15 = arith.select %v14, %r8, %a2 : f32
    %v16 = arith.index_cast %i1 : index to i32
    %v17 = arith.select %v14, %v16, %a3 : i32
    affine.yield %v15, %v17 : f32, i32
  }
  affine.store %r5, %y[0] : memref<1xi32>
  return
}
