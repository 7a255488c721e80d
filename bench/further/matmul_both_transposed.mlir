// A product in which both inputs are transposed.
func.func @matmul_both_transposed(%a: memref<119x143xf32>, %b: memref<171x119xf32>, %c: memref<143x171xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  affine.for %i = 0 to 143 {
    affine.for %j = 0 to 171 {
      %0 = affine.for %l = 0 to 119 iter_args(%l_acc = %c0) -> (f32) {
        %1 = affine.load %a[%l, %i] : memref<119x143xf32>
        %2 = affine.load %b[%j, %l] : memref<171x119xf32>
        %3 = arith.mulf %1, %2 : f32
        %4 = arith.addf %l_acc, %3 : f32
        affine.yield %4 : f32
      }
      affine.store %0, %c[%i, %j] : memref<143x171xf32>
    }
  }
  return
}
