// Centres the columns of a matrix, then takes the upper triangle of their products.
func.func @covariance(%data: memref<263x127xf32>, %cov: memref<127x127xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  %c1 = arith.constant 3.802281e-03 : f32
  %mean = memref.alloc() : memref<127xf32>
  affine.for %j = 0 to 127 {
    %0 = affine.for %i = 0 to 263 iter_args(%i_acc = %c0) -> (f32) {
      %1 = affine.load %data[%i, %j] : memref<263x127xf32>
      %2 = arith.addf %i_acc, %1 : f32
      affine.yield %2 : f32
    }
    %3 = arith.mulf %0, %c1 : f32
    affine.store %3, %mean[%j] : memref<127xf32>
  }
  affine.for %i = 0 to 263 {
    affine.for %j = 0 to 127 {
      %4 = affine.load %data[%i, %j] : memref<263x127xf32>
      %5 = affine.load %mean[%j] : memref<127xf32>
      %6 = arith.subf %4, %5 : f32
      affine.store %6, %data[%i, %j] : memref<263x127xf32>
    }
  }
  affine.for %i = 0 to 127 {
    affine.for %j = affine_map<(d) -> (d)>(%i) to 127 {
      %7 = affine.for %k = 0 to 263 iter_args(%k_acc = %c0) -> (f32) {
        %8 = affine.load %data[%k, %i] : memref<263x127xf32>
        %9 = affine.load %data[%k, %j] : memref<263x127xf32>
        %10 = arith.mulf %8, %9 : f32
        %11 = arith.addf %k_acc, %10 : f32
        affine.yield %11 : f32
      }
      affine.store %7, %cov[%i, %j] : memref<127x127xf32>
    }
  }
  memref.dealloc %mean : memref<127xf32>
  return
}
