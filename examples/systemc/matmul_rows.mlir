// C = A * B for as many rows of A and C as the caller gives.
func.func @matmul_rows(%a: memref<?x128xf32>, %b: memref<128x128xf32>, %c: memref<?x128xf32>) {
  %first = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %rows = memref.dim %a, %first : memref<?x128xf32>
  affine.for %i = 0 to %rows {
    affine.for %j = 0 to 128 {
      %dot = affine.for %k = 0 to 128 iter_args(%sum = %zero) -> f32 {
        %x = affine.load %a[%i, %k] : memref<?x128xf32>
        %y = affine.load %b[%k, %j] : memref<128x128xf32>
        %product = arith.mulf %x, %y : f32
        %next = arith.addf %sum, %product : f32
        affine.yield %next : f32
      }
      affine.store %dot, %c[%i, %j] : memref<?x128xf32>
    }
  }
  return
}
