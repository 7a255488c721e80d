// 3x3 depthwise convolution, channels last.
func.func @depthwise(%src: tensor<1x50x50x32xf32>, %weights: tensor<3x3x32xf32>) -> tensor<1x48x48x32xf32> {
  %start = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<1x48x48x32xf32>
  %filled = linalg.fill ins(%start : f32) outs(%empty : tensor<1x48x48x32xf32>) -> tensor<1x48x48x32xf32>
  %dst = linalg.depthwise_conv_2d_nhwc_hwc ins(%src, %weights : tensor<1x50x50x32xf32>, tensor<3x3x32xf32>)
      outs(%filled : tensor<1x48x48x32xf32>) -> tensor<1x48x48x32xf32>
  return %dst : tensor<1x48x48x32xf32>
}
