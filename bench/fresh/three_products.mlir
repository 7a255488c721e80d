// A change of basis, through a temporary.
func.func @three_products(%q: memref<113x77xf32>, %a: memref<113x113xf32>, %o: memref<77x77xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  %t = memref.alloc() : memref<113x77xf32>
  affine.for %i = 0 to 113 {
    affine.for %j = 0 to 77 {
      %0 = affine.for %l = 0 to 113 iter_args(%l_acc = %c0) -> (f32) {
        %1 = affine.load %a[%i, %l] : memref<113x113xf32>
        %2 = affine.load %q[%l, %j] : memref<113x77xf32>
        %3 = arith.mulf %1, %2 : f32
        %4 = arith.addf %l_acc, %3 : f32
        affine.yield %4 : f32
      }
      affine.store %0, %t[%i, %j] : memref<113x77xf32>
    }
  }
  affine.for %i = 0 to 77 {
    affine.for %j = 0 to 77 {
      %5 = affine.for %l = 0 to 113 iter_args(%l_acc = %c0) -> (f32) {
        %6 = affine.load %q[%l, %i] : memref<113x77xf32>
        %7 = affine.load %t[%l, %j] : memref<113x77xf32>
        %8 = arith.mulf %6, %7 : f32
        %9 = arith.addf %l_acc, %8 : f32
        affine.yield %9 : f32
      }
      affine.store %5, %o[%i, %j] : memref<77x77xf32>
    }
  }
  memref.dealloc %t : memref<113x77xf32>
  return
}
