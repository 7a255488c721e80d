// a += u * transpose(v) + w * transpose(z).
func.func @rank2_update(%a: memref<313x337xf32>, %u: memref<313xf32>, %v: memref<337xf32>, %w: memref<313xf32>, %z: memref<337xf32>) {
  affine.for %i = 0 to 313 {
    affine.for %j = 0 to 337 {
      %0 = affine.load %a[%i, %j] : memref<313x337xf32>
      %1 = affine.load %u[%i] : memref<313xf32>
      %2 = affine.load %v[%j] : memref<337xf32>
      %3 = arith.mulf %1, %2 : f32
      %4 = arith.addf %0, %3 : f32
      %5 = affine.load %w[%i] : memref<313xf32>
      %6 = affine.load %z[%j] : memref<337xf32>
      %7 = arith.mulf %5, %6 : f32
      %8 = arith.addf %4, %7 : f32
      affine.store %8, %a[%i, %j] : memref<313x337xf32>
    }
  }
  return
}
