// Rotates points that are stored as triples.
func.func @rotate_points(%p: memref<20011x3xf32>, %r: memref<3x3xf32>) {
  affine.for %i = 0 to 20011 {
    %0 = affine.load %p[%i, 0] : memref<20011x3xf32>
    %1 = affine.load %p[%i, 1] : memref<20011x3xf32>
    %2 = affine.load %p[%i, 2] : memref<20011x3xf32>
    %3 = affine.load %r[0, 0] : memref<3x3xf32>
    %4 = arith.mulf %0, %3 : f32
    %5 = affine.load %r[0, 1] : memref<3x3xf32>
    %6 = arith.mulf %1, %5 : f32
    %7 = arith.addf %4, %6 : f32
    %8 = affine.load %r[0, 2] : memref<3x3xf32>
    %9 = arith.mulf %2, %8 : f32
    %10 = arith.addf %7, %9 : f32
    affine.store %10, %p[%i, 0] : memref<20011x3xf32>
    %11 = affine.load %r[1, 0] : memref<3x3xf32>
    %12 = arith.mulf %0, %11 : f32
    %13 = affine.load %r[1, 1] : memref<3x3xf32>
    %14 = arith.mulf %1, %13 : f32
    %15 = arith.addf %12, %14 : f32
    %16 = affine.load %r[1, 2] : memref<3x3xf32>
    %17 = arith.mulf %2, %16 : f32
    %18 = arith.addf %15, %17 : f32
    affine.store %18, %p[%i, 1] : memref<20011x3xf32>
    %19 = affine.load %r[2, 0] : memref<3x3xf32>
    %20 = arith.mulf %0, %19 : f32
    %21 = affine.load %r[2, 1] : memref<3x3xf32>
    %22 = arith.mulf %1, %21 : f32
    %23 = arith.addf %20, %22 : f32
    %24 = affine.load %r[2, 2] : memref<3x3xf32>
    %25 = arith.mulf %2, %24 : f32
    %26 = arith.addf %23, %25 : f32
    affine.store %26, %p[%i, 2] : memref<20011x3xf32>
  }
  return
}
