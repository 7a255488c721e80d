// 3x3 convolution, channels last, with bias and ReLU.
!out = tensor<1x32x32x32xf32>
func.func @conv2d(%src: tensor<1x34x34x16xf32>, %weights: tensor<3x3x16x32xf32>, %bias: tensor<32xf32>) -> !out {
  %zero = arith.constant dense<0.0> : !out
  %empty = tensor.empty() : !out
  %start = linalg.broadcast ins(%bias : tensor<32xf32>) outs(%empty : !out) dimensions = [0, 1, 2]
  %sums = linalg.conv_2d_nhwc_hwcf ins(%src, %weights : tensor<1x34x34x16xf32>, tensor<3x3x16x32xf32>) outs(%start : !out) -> !out
  %dst = arith.maxnumf %sums, %zero : !out
  return %dst : !out
}
