// The headroom of each sample.
func.func @leading_zeros(%a: memref<40000xi32>, %y: memref<40000xi8>) {
  affine.for %i1 = 0 to 40000 {
    %v2 = affine.load %a[%i1] : memref<40000xi32>
    %v3 = math.ctlz %v2 : i32
    %v4 = arith.trunci %v3 : i32 to i8
    affine.store %v4, %y[%i1] : memref<40000xi8>
  }
  return
}
