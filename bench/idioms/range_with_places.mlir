// The least and the largest sample, each with its place.
func.func @range_with_places(%x: memref<50000xf32>, %y: memref<2xi32>) {
  %c0 = arith.constant 0x7F800000 : f32
  %c1 = arith.constant 0 : i32
  %c2 = arith.constant 0xFF800000 : f32
  %r6, %r7, %r8, %r9 = affine.for %i1 = 0 to 50000 iter_args(%a2 = %c0, %a3 = %c1, %a4 = %c2, %a5 = %c1) -> (f32, i32, f32, i32) {
    %v10 = affine.load %x[%i1] : memref<50000xf32>
    %v11 = arith.cmpf olt, %v10, %a2 : f32
    %v12 = arith.cmpf ogt, %v10, %a4 : f32
    %v13 = arith.index_cast %i1 : index to i32
    %v14 = arith.select %v11, %v10, %a2 : f32
    %v15 = arith.select %v11, %v13, %a3 : i32
    %v16 = arith.select %v12, %v10, %a4 : f32
    %v17 = arith.select %v12, %v13, %a5 : i32
    affine.yield %v14, %v15, %v16, %v17 : f32, i32, f32, i32
  }
  affine.store %r7, %y[0] : memref<2xi32>
  affine.store %r9, %y[1] : memref<2xi32>
  return
}
