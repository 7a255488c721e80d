// y = alpha * a * x + beta * b * x, with both sums in one loop.
func.func @gesummv(%a: memref<281x293xf32>, %b: memref<281x293xf32>, %x: memref<293xf32>, %y: memref<281xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  %c1 = arith.constant 1.500000e+00 : f32
  %c2 = arith.constant 1.200000e+00 : f32
  %t = memref.alloc() : memref<281xf32>
  affine.for %i = 0 to 281 {
    affine.store %c0, %t[%i] : memref<281xf32>
    affine.store %c0, %y[%i] : memref<281xf32>
    affine.for %j = 0 to 293 {
      %0 = affine.load %t[%i] : memref<281xf32>
      %1 = affine.load %a[%i, %j] : memref<281x293xf32>
      %2 = affine.load %x[%j] : memref<293xf32>
      %3 = arith.mulf %1, %2 : f32
      %4 = arith.addf %0, %3 : f32
      affine.store %4, %t[%i] : memref<281xf32>
      %5 = affine.load %y[%i] : memref<281xf32>
      %6 = affine.load %b[%i, %j] : memref<281x293xf32>
      %7 = affine.load %x[%j] : memref<293xf32>
      %8 = arith.mulf %6, %7 : f32
      %9 = arith.addf %5, %8 : f32
      affine.store %9, %y[%i] : memref<281xf32>
    }
    %10 = affine.load %t[%i] : memref<281xf32>
    %11 = arith.mulf %10, %c1 : f32
    %12 = affine.load %y[%i] : memref<281xf32>
    %13 = arith.mulf %12, %c2 : f32
    %14 = arith.addf %11, %13 : f32
    affine.store %14, %y[%i] : memref<281xf32>
  }
  memref.dealloc %t : memref<281xf32>
  return
}
