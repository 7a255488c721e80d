// Two dense layers with a ReLU between them.
func.func @mlp(%x: memref<211x47xf32>, %w1: memref<83x47xf32>, %w2: memref<29x83xf32>, %y: memref<211x29xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  %hidden = memref.alloc() : memref<211x83xf32>
  affine.for %i = 0 to 211 {
    affine.for %j = 0 to 83 {
      %0 = affine.for %p = 0 to 47 iter_args(%p_acc = %c0) -> (f32) {
        %1 = affine.load %x[%i, %p] : memref<211x47xf32>
        %2 = affine.load %w1[%j, %p] : memref<83x47xf32>
        %3 = arith.mulf %1, %2 : f32
        %4 = arith.addf %p_acc, %3 : f32
        affine.yield %4 : f32
      }
      %5 = arith.maxnumf %0, %c0 : f32
      affine.store %5, %hidden[%i, %j] : memref<211x83xf32>
    }
  }
  affine.for %i = 0 to 211 {
    affine.for %j = 0 to 29 {
      %6 = affine.for %p = 0 to 83 iter_args(%p_acc = %c0) -> (f32) {
        %7 = affine.load %hidden[%i, %p] : memref<211x83xf32>
        %8 = affine.load %w2[%j, %p] : memref<29x83xf32>
        %9 = arith.mulf %7, %8 : f32
        %10 = arith.addf %p_acc, %9 : f32
        affine.yield %10 : f32
      }
      affine.store %6, %y[%i, %j] : memref<211x29xf32>
    }
  }
  memref.dealloc %hidden : memref<211x83xf32>
  return
}
