// y += a * x.
func.func @saxpy(%x: tensor<100000xf32>, %y: tensor<100000xf32>) -> tensor<100000xf32> {
  %a = arith.constant dense<1.5> : tensor<100000xf32>
  %empty = tensor.empty() : tensor<100000xf32>
  %scaled = linalg.mul ins(%x, %a : tensor<100000xf32>, tensor<100000xf32>) outs(%empty : tensor<100000xf32>) -> tensor<100000xf32>
  %sum = linalg.add ins(%y, %scaled : tensor<100000xf32>, tensor<100000xf32>) outs(%y : tensor<100000xf32>) -> tensor<100000xf32>
  return %sum : tensor<100000xf32>
}
