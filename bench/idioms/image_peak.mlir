// The place of the brightest pixel.
func.func @image_peak(%x: memref<240x320xi16>, %y: memref<2xi32>) {
  %c0 = arith.constant -32768 : i16
  %c1 = arith.constant 0 : i32
  %r5, %r6, %r7 = affine.for %i1 = 0 to 240 iter_args(%a2 = %c0, %a3 = %c1, %a4 = %c1) -> (i16, i32, i32) {
    %r12, %r13, %r14 = affine.for %i8 = 0 to 320 iter_args(%a9 = %a2, %a10 = %a3, %a11 = %a4) -> (i16, i32, i32) {
      %v15 = affine.load %x[%i1, %i8] : memref<240x320xi16>
      %v16 = arith.cmpi sgt, %v15, %a9 : i16
      %v17 = arith.select %v16, %v15, %a9 : i16
      %v18 = arith.index_cast %i1 : index to i32
      %v19 = arith.select %v16, %v18, %a10 : i32
      %v20 = arith.index_cast %i8 : index to i32
      %v21 = arith.select %v16, %v20, %a11 : i32
      affine.yield %v17, %v19, %v21 : i16, i32, i32
    }
    affine.yield %r12, %r13, %r14 : i16, i32, i32
  }
  affine.store %r6, %y[0] : memref<2xi32>
  affine.store %r7, %y[1] : memref<2xi32>
  return
}
