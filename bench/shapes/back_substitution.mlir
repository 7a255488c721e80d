// Back substitution for several right-hand sides.
func.func @back_substitution(%u: memref<163x163xi32>, %x: memref<163x9xi32>) {
  affine.for %r = 0 to 9 {
    affine.for %i = 0 to 163 {
      affine.for %j = 0 to affine_map<(d) -> (d)>(%i) {
        %0 = affine.load %x[-%i + 162, %r] : memref<163x9xi32>
        %1 = affine.load %u[-%i + 162, -%j + 162] : memref<163x163xi32>
        %2 = affine.load %x[-%j + 162, %r] : memref<163x9xi32>
        %3 = arith.muli %1, %2 : i32
        %4 = arith.subi %0, %3 : i32
        affine.store %4, %x[-%i + 162, %r] : memref<163x9xi32>
      }
    }
  }
  return
}
