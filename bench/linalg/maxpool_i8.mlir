// 2x2 max pooling with stride 2, channels last.
func.func @maxpool_i8(%src: tensor<1x96x96x64xi8>) -> tensor<1x48x48x64xi8> {
  %start = arith.constant -128 : i8
  %empty = tensor.empty() : tensor<1x48x48x64xi8>
  %filled = linalg.fill ins(%start : i8) outs(%empty : tensor<1x48x48x64xi8>) -> tensor<1x48x48x64xi8>
  %window = tensor.empty() : tensor<2x2xi8>
  %dst = linalg.pooling_nhwc_max {strides = dense<2> : tensor<2xi64>} ins(%src, %window : tensor<1x96x96x64xi8>, tensor<2x2xi8>)
      outs(%filled : tensor<1x48x48x64xi8>) -> tensor<1x48x48x64xi8>
  return %dst : tensor<1x48x48x64xi8>
}
