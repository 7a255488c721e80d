// Each of many matrices times its own vector.
func.func @batched_matvec(%a: memref<37x45x53xf32>, %x: memref<37x53xf32>, %y: memref<37x45xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  affine.for %p = 0 to 37 {
    affine.for %i = 0 to 45 {
      %0 = affine.for %j = 0 to 53 iter_args(%j_acc = %c0) -> (f32) {
        %1 = affine.load %a[%p, %i, %j] : memref<37x45x53xf32>
        %2 = affine.load %x[%p, %j] : memref<37x53xf32>
        %3 = arith.mulf %1, %2 : f32
        %4 = arith.addf %j_acc, %3 : f32
        affine.yield %4 : f32
      }
      affine.store %0, %y[%p, %i] : memref<37x45xf32>
    }
  }
  return
}
