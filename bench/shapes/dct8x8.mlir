// A separable 8x8 transform of each block of an image.
func.func @dct8x8(%a: memref<200x296xf32>, %m: memref<8x8xf32>, %o: memref<200x296xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  %t = memref.alloc() : memref<8x8xf32>
  affine.for %y = 0 to 25 {
    affine.for %x = 0 to 37 {
      affine.for %i = 0 to 8 {
        affine.for %j = 0 to 8 {
          %0 = affine.for %p = 0 to 8 iter_args(%p_acc = %c0) -> (f32) {
            %1 = affine.load %m[%i, %p] : memref<8x8xf32>
            %2 = affine.load %a[%y * 8 + %p, %x * 8 + %j] : memref<200x296xf32>
            %3 = arith.mulf %1, %2 : f32
            %4 = arith.addf %p_acc, %3 : f32
            affine.yield %4 : f32
          }
          affine.store %0, %t[%i, %j] : memref<8x8xf32>
        }
      }
      affine.for %i = 0 to 8 {
        affine.for %j = 0 to 8 {
          %5 = affine.for %p = 0 to 8 iter_args(%p_acc = %c0) -> (f32) {
            %6 = affine.load %t[%i, %p] : memref<8x8xf32>
            %7 = affine.load %m[%j, %p] : memref<8x8xf32>
            %8 = arith.mulf %6, %7 : f32
            %9 = arith.addf %p_acc, %8 : f32
            affine.yield %9 : f32
          }
          affine.store %5, %o[%y * 8 + %i, %x * 8 + %j] : memref<200x296xf32>
        }
      }
    }
  }
  memref.dealloc %t : memref<8x8xf32>
  return
}
