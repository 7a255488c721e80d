// Repeated products with one matrix.
func.func @power_iteration(%a: memref<149x149xf32>, %x: memref<149xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  %c1 = arith.constant 1.000000e-01 : f32
  %t = memref.alloc() : memref<149xf32>
  affine.for %s = 0 to 20 {
    affine.for %i = 0 to 149 {
      %0 = affine.for %j = 0 to 149 iter_args(%j_acc = %c0) -> (f32) {
        %1 = affine.load %a[%i, %j] : memref<149x149xf32>
        %2 = affine.load %x[%j] : memref<149xf32>
        %3 = arith.mulf %1, %2 : f32
        %4 = arith.addf %j_acc, %3 : f32
        affine.yield %4 : f32
      }
      affine.store %0, %t[%i] : memref<149xf32>
    }
    affine.for %i = 0 to 149 {
      %5 = affine.load %t[%i] : memref<149xf32>
      %6 = arith.mulf %5, %c1 : f32
      affine.store %6, %x[%i] : memref<149xf32>
    }
  }
  memref.dealloc %t : memref<149xf32>
  return
}
