// RUN: sluice check %s --sim iss
// Six coprime strides on each side are past what isl is asked to decide, so a dependence is assumed.
func.func @coprime(%x: memref<200000xi32>) {
  %c0 = arith.constant 1 : i32
  affine.for %i = 0 to 17 {
    affine.for %j = 0 to 13 {
      affine.for %l = 0 to 11 {
        affine.for %m = 0 to 7 {
          affine.for %n = 0 to 9 {
            affine.for %o = 0 to 5 {
              %0 = affine.load %x[%i * 997 + %j * 631 + %l * 311 + %m * 89 + %n * 37 + %o * 11 + 5] : memref<200000xi32>
              %1 = arith.addi %0, %c0 : i32
              affine.store %1, %x[%i * 1009 + %j * 617 + %l * 353 + %m * 97 + %n * 41 + %o * 7] : memref<200000xi32>
            }
          }
        }
      }
    }
  }
  return
}
