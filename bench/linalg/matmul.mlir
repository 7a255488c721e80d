// c += a * b.
func.func @matmul(%a: memref<160x176xf32>, %b: memref<176x192xf32>, %c: memref<160x192xf32>) {
  linalg.matmul ins(%a, %b : memref<160x176xf32>, memref<176x192xf32>) outs(%c : memref<160x192xf32>)
  return
}
