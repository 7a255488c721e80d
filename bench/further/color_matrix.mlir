// A 3x3 matrix on each interleaved pixel.
func.func @color_matrix(%src: memref<41011x3xf32>, %matrix: memref<3x3xf32>, %dst: memref<41011x3xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  affine.for %i = 0 to 41011 {
    affine.for %o = 0 to 3 {
      %0 = affine.for %ch = 0 to 3 iter_args(%ch_acc = %c0) -> (f32) {
        %1 = affine.load %matrix[%o, %ch] : memref<3x3xf32>
        %2 = affine.load %src[%i, %ch] : memref<41011x3xf32>
        %3 = arith.mulf %1, %2 : f32
        %4 = arith.addf %ch_acc, %3 : f32
        affine.yield %4 : f32
      }
      affine.store %0, %dst[%i, %o] : memref<41011x3xf32>
    }
  }
  return
}
