// q = a * p and s = transpose(a) * r in one nest.
func.func @bicg(%a: memref<397x389xf32>, %p: memref<389xf32>, %r: memref<397xf32>, %q: memref<397xf32>, %s: memref<389xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  affine.for %i = 0 to 397 {
    affine.store %c0, %q[%i] : memref<397xf32>
    affine.for %j = 0 to 389 {
      %0 = affine.load %a[%i, %j] : memref<397x389xf32>
      %1 = affine.load %s[%j] : memref<389xf32>
      %2 = affine.load %r[%i] : memref<397xf32>
      %3 = arith.mulf %2, %0 : f32
      %4 = arith.addf %1, %3 : f32
      affine.store %4, %s[%j] : memref<389xf32>
      %5 = affine.load %q[%i] : memref<397xf32>
      %6 = affine.load %p[%j] : memref<389xf32>
      %7 = arith.mulf %0, %6 : f32
      %8 = arith.addf %5, %7 : f32
      affine.store %8, %q[%i] : memref<397xf32>
    }
  }
  return
}
