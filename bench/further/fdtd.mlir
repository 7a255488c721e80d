// Three steps of a two-dimensional finite-difference time-domain update.
func.func @fdtd(%ex: memref<181x197xf32>, %ey: memref<181x197xf32>, %hz: memref<181x197xf32>) {
  %c0 = arith.constant 5.000000e-01 : f32
  %c1 = arith.constant 7.000000e-01 : f32
  affine.for %t = 0 to 3 {
    affine.for %i = 1 to 181 {
      affine.for %j = 0 to 197 {
        %0 = affine.load %ey[%i, %j] : memref<181x197xf32>
        %1 = affine.load %hz[%i, %j] : memref<181x197xf32>
        %2 = affine.load %hz[%i - 1, %j] : memref<181x197xf32>
        %3 = arith.subf %1, %2 : f32
        %4 = arith.mulf %3, %c0 : f32
        %5 = arith.subf %0, %4 : f32
        affine.store %5, %ey[%i, %j] : memref<181x197xf32>
      }
    }
    affine.for %i = 0 to 181 {
      affine.for %j = 1 to 197 {
        %6 = affine.load %ex[%i, %j] : memref<181x197xf32>
        %7 = affine.load %hz[%i, %j] : memref<181x197xf32>
        %8 = affine.load %hz[%i, %j - 1] : memref<181x197xf32>
        %9 = arith.subf %7, %8 : f32
        %10 = arith.mulf %9, %c0 : f32
        %11 = arith.subf %6, %10 : f32
        affine.store %11, %ex[%i, %j] : memref<181x197xf32>
      }
    }
    affine.for %i = 0 to 180 {
      affine.for %j = 0 to 196 {
        %12 = affine.load %hz[%i, %j] : memref<181x197xf32>
        %13 = affine.load %ex[%i, %j + 1] : memref<181x197xf32>
        %14 = affine.load %ex[%i, %j] : memref<181x197xf32>
        %15 = arith.subf %13, %14 : f32
        %16 = affine.load %ey[%i + 1, %j] : memref<181x197xf32>
        %17 = arith.addf %15, %16 : f32
        %18 = affine.load %ey[%i, %j] : memref<181x197xf32>
        %19 = arith.subf %17, %18 : f32
        %20 = arith.mulf %19, %c1 : f32
        %21 = arith.subf %12, %20 : f32
        affine.store %21, %hz[%i, %j] : memref<181x197xf32>
      }
    }
  }
  return
}
