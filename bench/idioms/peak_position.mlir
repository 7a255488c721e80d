// The first position of the largest sample.
func.func @peak_position(%x: memref<60001xf32>, %y: memref<1xf32>, %p: memref<1xi32>) {
  %c0 = arith.constant 0xFF800000 : f32
  %c1 = arith.constant 0 : i32
  %r4, %r5 = affine.for %i1 = 0 to 60001 iter_args(%a2 = %c0, %a3 = %c1) -> (f32, i32) {
    %v6 = affine.load %x[%i1] : memref<60001xf32>
    %v7 = arith.cmpf ogt, %v6, %a2 : f32
    %v8 = arith.select %v7, %v6, %a2 : f32
    %v9 = arith.index_cast %i1 : index to i32
    %v10 = arith.select %v7, %v9, %a3 : i32
    affine.yield %v8, %v10 : f32, i32
  }
  affine.store %r4, %y[0] : memref<1xf32>
  affine.store %r5, %p[0] : memref<1xi32>
  return
}
