// c = a * b on flat arrays, as C writes it.
func.func @flat_matmul(%a: memref<20567xf32>, %b: memref<28103xf32>, %c: memref<23449xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  affine.for %i = 0 to 131 {
    affine.for %j = 0 to 179 {
      %0 = affine.for %k = 0 to 157 iter_args(%k_acc = %c0) -> (f32) {
        %1 = affine.load %a[%i * 157 + %k] : memref<20567xf32>
        %2 = affine.load %b[%k * 179 + %j] : memref<28103xf32>
        %3 = arith.mulf %1, %2 : f32
        %4 = arith.addf %k_acc, %3 : f32
        affine.yield %4 : f32
      }
      affine.store %0, %c[%i * 179 + %j] : memref<23449xf32>
    }
  }
  return
}
