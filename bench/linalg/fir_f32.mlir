// FIR filter; each output sums its taps in order.
func.func @fir_f32(%x: tensor<40063xf32>, %h: tensor<64xf32>) -> tensor<40000xf32> {
  %start = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<40000xf32>
  %filled = linalg.fill ins(%start : f32) outs(%empty : tensor<40000xf32>) -> tensor<40000xf32>
  %y = linalg.generic {
      indexing_maps = [affine_map<(i, t) -> (t)>, affine_map<(i, t) -> (i + 63 - t)>, affine_map<(i, t) -> (i)>],
      iterator_types = ["parallel", "reduction"]}
      ins(%h, %x : tensor<64xf32>, tensor<40063xf32>) outs(%filled : tensor<40000xf32>) {
  ^bb0(%tap: f32, %sample: f32, %total: f32):
    %product = arith.mulf %tap, %sample : f32
    %sum = arith.addf %total, %product : f32
    linalg.yield %sum : f32
  } -> tensor<40000xf32>
  return %y : tensor<40000xf32>
}
