// Scaled products of queries and keys, for each head.
func.func @attention_scores(%q: memref<67x5x37xf32>, %keys: memref<71x5x37xf32>, %scores: memref<5x67x71xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  %c1 = arith.constant 1.640000e-01 : f32
  affine.for %h = 0 to 5 {
    affine.for %i = 0 to 67 {
      affine.for %j = 0 to 71 {
        %0 = affine.for %d = 0 to 37 iter_args(%d_acc = %c0) -> (f32) {
          %1 = affine.load %q[%i, %h, %d] : memref<67x5x37xf32>
          %2 = affine.load %keys[%j, %h, %d] : memref<71x5x37xf32>
          %3 = arith.mulf %1, %2 : f32
          %4 = arith.addf %d_acc, %3 : f32
          affine.yield %4 : f32
        }
        %5 = arith.mulf %0, %c1 : f32
        affine.store %5, %scores[%h, %i, %j] : memref<5x67x71xf32>
      }
    }
  }
  return
}
