// An optimiser's update of three arrays in place.
func.func @adam_step(%w: memref<41011xf32>, %m: memref<41011xf32>, %v: memref<41011xf32>, %g: memref<41011xf32>) {
  %c0 = arith.constant 9.000000e-01 : f32
  %c1 = arith.constant 1.000000e-01 : f32
  %c2 = arith.constant 9.900000e-01 : f32
  %c3 = arith.constant 1.000000e-02 : f32
  %c4 = arith.constant 1.000000e-03 : f32
  affine.for %i = 0 to 41011 {
    %0 = affine.load %g[%i] : memref<41011xf32>
    %1 = affine.load %m[%i] : memref<41011xf32>
    %2 = arith.mulf %1, %c0 : f32
    %3 = arith.mulf %0, %c1 : f32
    %4 = arith.addf %2, %3 : f32
    %5 = affine.load %v[%i] : memref<41011xf32>
    %6 = math.absf %5 : f32
    %7 = arith.mulf %6, %c2 : f32
    %8 = arith.mulf %0, %0 : f32
    %9 = arith.mulf %8, %c3 : f32
    %10 = arith.addf %7, %9 : f32
    affine.store %4, %m[%i] : memref<41011xf32>
    affine.store %10, %v[%i] : memref<41011xf32>
    %11 = affine.load %w[%i] : memref<41011xf32>
    %12 = math.sqrt %10 : f32
    %13 = arith.addf %12, %c4 : f32
    %14 = arith.divf %4, %13 : f32
    %15 = arith.mulf %14, %c3 : f32
    %16 = arith.subf %11, %15 : f32
    affine.store %16, %w[%i] : memref<41011xf32>
  }
  return
}
