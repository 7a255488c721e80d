// Gaussian elimination without pivoting, on integers so that it stays exact.
func.func @elimination(%a: memref<199x199xi32>) {
  affine.for %k = 0 to 199 {
    affine.for %i = affine_map<(d) -> (d + 1)>(%k) to 199 {
      affine.for %j = affine_map<(d) -> (d + 1)>(%k) to 199 {
        %0 = affine.load %a[%i, %j] : memref<199x199xi32>
        %1 = affine.load %a[%i, %k] : memref<199x199xi32>
        %2 = affine.load %a[%k, %j] : memref<199x199xi32>
        %3 = arith.muli %1, %2 : i32
        %4 = arith.subi %0, %3 : i32
        affine.store %4, %a[%i, %j] : memref<199x199xi32>
      }
    }
  }
  return
}
