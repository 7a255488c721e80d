// Copies 16x16 blocks from places that a table gives.
func.func @motion_copy(%f: memref<512x640xi8>, %m: memref<300x2xi32>, %y: memref<300x16x16xi8>) {
  %c0 = arith.constant 255 : i32
  %c1 = arith.constant 511 : i32
  affine.for %i1 = 0 to 300 {
    %v2 = affine.load %m[%i1, 0] : memref<300x2xi32>
    %v3 = arith.andi %v2, %c0 : i32
    %v4 = affine.load %m[%i1, 1] : memref<300x2xi32>
    %v5 = arith.andi %v4, %c1 : i32
    affine.for %i6 = 0 to 16 {
      affine.for %i7 = 0 to 16 {
        %v8 = arith.index_cast %i6 : index to i32
        %v9 = arith.addi %v3, %v8 : i32
        %v10 = arith.index_cast %i7 : index to i32
        %v11 = arith.addi %v5, %v10 : i32
        %v12 = arith.index_cast %v9 : i32 to index
        %v13 = arith.index_cast %v11 : i32 to index
        %v14 = memref.load %f[%v12, %v13] : memref<512x640xi8>
        affine.store %v14, %y[%i1, %i6, %i7] : memref<300x16x16xi8>
      }
    }
  }
  return
}
