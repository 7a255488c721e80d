// Chooses by an array of flags.
func.func @bool_mask(%m: memref<60000xi1>, %x: memref<60000xf32>, %y: memref<60000xf32>, %z: memref<60000xi1>) {
  %c0 = arith.constant 0.00000000e+00 : f32
  affine.for %i1 = 0 to 60000 {
    %v2 = affine.load %m[%i1] : memref<60000xi1>
    %v3 = affine.load %x[%i1] : memref<60000xf32>
    %v4 = arith.select %v2, %v3, %c0 : f32
    affine.store %v4, %y[%i1] : memref<60000xf32>
    %v5 = affine.load %x[%i1] : memref<60000xf32>
    %v6 = arith.cmpf ogt, %v5, %c0 : f32
    affine.store %v6, %z[%i1] : memref<60000xi1>
  }
  return
}
