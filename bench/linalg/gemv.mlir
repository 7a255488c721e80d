// y = a * x; each row is summed in order.
func.func @gemv(%a: tensor<384x512xf32>, %x: tensor<512xf32>) -> tensor<384xf32> {
  %start = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<384xf32>
  %filled = linalg.fill ins(%start : f32) outs(%empty : tensor<384xf32>) -> tensor<384xf32>
  %y = linalg.matvec ins(%a, %x : tensor<384x512xf32>, tensor<512xf32>) outs(%filled : tensor<384xf32>) -> tensor<384xf32>
  return %y : tensor<384xf32>
}
