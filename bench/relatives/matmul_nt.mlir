// c = a * transpose(b), with prime sizes.
func.func @matmul_nt(%a: memref<127x131xf32>, %b: memref<137x131xf32>, %c: memref<127x137xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  affine.for %i = 0 to 127 {
    affine.for %j = 0 to 137 {
      %0 = affine.for %k = 0 to 131 iter_args(%k_acc = %c0) -> (f32) {
        %1 = affine.load %a[%i, %k] : memref<127x131xf32>
        %2 = affine.load %b[%j, %k] : memref<137x131xf32>
        %3 = arith.mulf %1, %2 : f32
        %4 = arith.addf %k_acc, %3 : f32
        affine.yield %4 : f32
      }
      affine.store %0, %c[%i, %j] : memref<127x137xf32>
    }
  }
  return
}
