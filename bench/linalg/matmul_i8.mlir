// A fully connected layer: 8-bit inputs, one weight row per output, 32-bit sums.
func.func @matmul_i8(%a: tensor<144x384xi8>, %w: tensor<96x384xi8>) -> tensor<144x96xi32> {
  %start = arith.constant 0 : i32
  %empty = tensor.empty() : tensor<144x96xi32>
  %filled = linalg.fill ins(%start : i32) outs(%empty : tensor<144x96xi32>) -> tensor<144x96xi32>
  %c = linalg.matmul
      indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (i, j)>]
      ins(%a, %w : tensor<144x384xi8>, tensor<96x384xi8>) outs(%filled : tensor<144x96xi32>) -> tensor<144x96xi32>
  return %c : tensor<144x96xi32>
}
