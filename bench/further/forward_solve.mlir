// Forward substitution with a unit lower triangle, on many right-hand sides.
func.func @forward_solve(%l: memref<97x97xi32>, %b: memref<97x419xi32>) {
  affine.for %i = 0 to 97 {
    affine.for %p = 0 to affine_map<(d) -> (d)>(%i) {
      affine.for %j = 0 to 419 {
        %0 = affine.load %b[%i, %j] : memref<97x419xi32>
        %1 = affine.load %l[%i, %p] : memref<97x97xi32>
        %2 = affine.load %b[%p, %j] : memref<97x419xi32>
        %3 = arith.muli %1, %2 : i32
        %4 = arith.subi %0, %3 : i32
        affine.store %4, %b[%i, %j] : memref<97x419xi32>
      }
    }
  }
  return
}
