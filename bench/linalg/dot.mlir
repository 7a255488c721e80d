// Dot product; the sum may be taken in any order.
func.func @dot(%x: tensor<131072xf32>, %y: tensor<131072xf32>) -> f32 {
  %start = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<f32>
  %filled = linalg.fill ins(%start : f32) outs(%empty : tensor<f32>) -> tensor<f32>
  %products = arith.mulf %x, %y : tensor<131072xf32>
  %sum = linalg.reduce ins(%products : tensor<131072xf32>) outs(%filled : tensor<f32>) dimensions = [0]
    (%term: f32, %total: f32) {
      %next = arith.addf %total, %term fastmath<reassoc,contract> : f32
      linalg.yield %next : f32
    }
  %result = tensor.extract %sum[] : tensor<f32>
  return %result : f32
}
