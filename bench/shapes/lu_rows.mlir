// LU factorisation without pivoting, row by row, on integers so that it stays exact.
func.func @lu_rows(%a: memref<201x201xi32>) {
  affine.for %i = 0 to 201 {
    affine.for %j = 0 to affine_map<(d) -> (d)>(%i) {
      affine.for %p = 0 to affine_map<(d) -> (d)>(%j) {
        %0 = affine.load %a[%i, %j] : memref<201x201xi32>
        %1 = affine.load %a[%i, %p] : memref<201x201xi32>
        %2 = affine.load %a[%p, %j] : memref<201x201xi32>
        %3 = arith.muli %1, %2 : i32
        %4 = arith.subi %0, %3 : i32
        affine.store %4, %a[%i, %j] : memref<201x201xi32>
      }
      %5 = affine.load %a[%i, %j] : memref<201x201xi32>
      %6 = affine.load %a[%j, %j] : memref<201x201xi32>
      %7 = arith.xori %5, %6 : i32
      affine.store %7, %a[%i, %j] : memref<201x201xi32>
    }
    affine.for %j = affine_map<(d) -> (d)>(%i) to 201 {
      affine.for %p = 0 to affine_map<(d) -> (d)>(%i) {
        %8 = affine.load %a[%i, %j] : memref<201x201xi32>
        %9 = affine.load %a[%i, %p] : memref<201x201xi32>
        %10 = affine.load %a[%p, %j] : memref<201x201xi32>
        %11 = arith.muli %9, %10 : i32
        %12 = arith.subi %8, %11 : i32
        affine.store %12, %a[%i, %j] : memref<201x201xi32>
      }
    }
  }
  return
}
