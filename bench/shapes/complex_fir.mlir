// A FIR filter on interleaved complex samples.
func.func @complex_fir(%x: memref<6036x2xf32>, %h: memref<29x2xf32>, %y: memref<6007x2xf32>) {
  affine.for %i = 0 to 6007 {
    affine.for %j = 0 to 29 {
      %0 = affine.load %x[%i + %j, 0] : memref<6036x2xf32>
      %1 = affine.load %x[%i + %j, 1] : memref<6036x2xf32>
      %2 = affine.load %h[%j, 0] : memref<29x2xf32>
      %3 = affine.load %h[%j, 1] : memref<29x2xf32>
      %4 = affine.load %y[%i, 0] : memref<6007x2xf32>
      %5 = arith.mulf %0, %2 : f32
      %6 = arith.addf %4, %5 : f32
      %7 = arith.mulf %1, %3 : f32
      %8 = arith.subf %6, %7 : f32
      affine.store %8, %y[%i, 0] : memref<6007x2xf32>
      %9 = affine.load %y[%i, 1] : memref<6007x2xf32>
      %10 = arith.mulf %0, %3 : f32
      %11 = arith.addf %9, %10 : f32
      %12 = arith.mulf %1, %2 : f32
      %13 = arith.addf %11, %12 : f32
      affine.store %13, %y[%i, 1] : memref<6007x2xf32>
    }
  }
  return
}
