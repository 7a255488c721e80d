// Corner turn of a matrix.
func.func @transpose(%a: tensor<384x320xf32>) -> tensor<320x384xf32> {
  %empty = tensor.empty() : tensor<320x384xf32>
  %b = linalg.transpose ins(%a : tensor<384x320xf32>) outs(%empty : tensor<320x384xf32>) permutation = [1, 0]
  return %b : tensor<320x384xf32>
}
