// The loops of a Cholesky factorisation, on integers so that it stays exact.
func.func @cholesky_like(%a: memref<149x149xi32>) {
  affine.for %i = 0 to 149 {
    affine.for %j = 0 to affine_map<(d) -> (d)>(%i) {
      affine.for %p = 0 to affine_map<(d) -> (d)>(%j) {
        %0 = affine.load %a[%i, %j] : memref<149x149xi32>
        %1 = affine.load %a[%i, %p] : memref<149x149xi32>
        %2 = affine.load %a[%j, %p] : memref<149x149xi32>
        %3 = arith.muli %1, %2 : i32
        %4 = arith.subi %0, %3 : i32
        affine.store %4, %a[%i, %j] : memref<149x149xi32>
      }
      %5 = affine.load %a[%i, %j] : memref<149x149xi32>
      %6 = affine.load %a[%j, %j] : memref<149x149xi32>
      %7 = arith.xori %5, %6 : i32
      affine.store %7, %a[%i, %j] : memref<149x149xi32>
    }
    affine.for %p = 0 to affine_map<(d) -> (d)>(%i) {
      %8 = affine.load %a[%i, %i] : memref<149x149xi32>
      %9 = affine.load %a[%i, %p] : memref<149x149xi32>
      %10 = affine.load %a[%i, %p] : memref<149x149xi32>
      %11 = arith.muli %9, %10 : i32
      %12 = arith.subi %8, %11 : i32
      affine.store %12, %a[%i, %i] : memref<149x149xi32>
    }
  }
  return
}
