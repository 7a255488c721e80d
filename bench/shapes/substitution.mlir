// Forward substitution with one right-hand side.
func.func @substitution(%l: memref<421x421xf32>, %x: memref<421xf32>, %b: memref<421xf32>) {
  affine.for %i = 0 to 421 {
    %0 = affine.load %b[%i] : memref<421xf32>
    affine.store %0, %x[%i] : memref<421xf32>
    affine.for %j = 0 to affine_map<(d) -> (d)>(%i) {
      %1 = affine.load %x[%i] : memref<421xf32>
      %2 = affine.load %l[%i, %j] : memref<421x421xf32>
      %3 = affine.load %x[%j] : memref<421xf32>
      %4 = arith.mulf %2, %3 : f32
      %5 = arith.subf %1, %4 : f32
      affine.store %5, %x[%i] : memref<421xf32>
    }
    %6 = affine.load %x[%i] : memref<421xf32>
    %7 = affine.load %l[%i, %i] : memref<421x421xf32>
    %8 = arith.mulf %6, %7 : f32
    affine.store %8, %x[%i] : memref<421xf32>
  }
  return
}
