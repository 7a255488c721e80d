// DEFINE: %{import} = sluice-opt %s --import --entry
// DEFINE: %{check} = sluice check %s --sim iss --entry

// The only arrays are the padded input, the padded first layer, and the outputs of two more.
// RUN: %{import} quantised | FileCheck %s
// RUN: %{check} quantised
// CHECK: memref.global {{.*}} memref<3x3x2x4xi8>
// CHECK: memref.alloc() {{.*}} memref<1x10x10x2xi8>
// CHECK-NOT: arith.subi
// CHECK: %[[PADDED:.*]] = memref.alloc() {{.*}} memref<1x9x9x4xi8>
// CHECK-NOT: {{memref.alloc|arith.subi}}
// CHECK: affine.store %c-7_i8, %[[PADDED]]
// CHECK-NOT: {{memref.alloc|arith.subi|affine.store}}
// CHECK: affine.store %{{.*}}, %[[PADDED]]
// CHECK: memref.alloc() {{.*}} memref<1x4x4x4xi8>
// CHECK-NOT: memref.alloc
func.func @quantised(%x: tensor<1x8x8x2xi8>) -> tensor<1x16xi8> {
  %zp = "tosa.const"() <{values = dense<[-7]> : tensor<1xi8>}> : () -> tensor<1xi8>
  %zero = "tosa.const"() <{values = dense<[0]> : tensor<1xi8>}> : () -> tensor<1xi8>
  %zero32 = "tosa.const"() <{values = dense<[0]> : tensor<1xi32>}> : () -> tensor<1xi32>
  %bias = "tosa.const"() <{values = dense<[-413, 313, 214, -633]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %multipliers = "tosa.const"() <{values = dense<[1868214482, 2091764047, 1214463980, 1102019858]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %shifts = "tosa.const"() <{values = dense<[39, 39, 38, 38]> : tensor<4xi8>}> : () -> tensor<4xi8>
  %filters = "tosa.const"() <{values = dense<"0x7F38F90B570DFAE6245DA7BC23A75F6E06E43E842C4791A94376188BCE4888535EC5FA19396C61E4374A6CEEE63B4E14F27770A361DE998AA3FFB8C3782DF048215BCEEC0256E313"> : tensor<4x3x3x2xi8>}> : () -> tensor<4x3x3x2xi8>
  %taps = "tosa.const"() <{values = dense<"0xDA0916E916BC68D72F6B6E885CC87E1C2C33AA335DD4770B6813129B3728B723557D13C5"> : tensor<3x3x4x1xi8>}> : () -> tensor<3x3x4x1xi8>
  %0 = tosa.conv2d %x, %filters, %bias, %zp, %zero {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>}
      : (tensor<1x8x8x2xi8>, tensor<4x3x3x2xi8>, tensor<4xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x8x8x4xi32>
  %1 = tosa.rescale %0, %multipliers, %shifts, %zero32, %zp {scale32 = true, rounding_mode = DOUBLE_ROUND, per_channel = true, input_unsigned = false, output_unsigned = false}
      : (tensor<1x8x8x4xi32>, tensor<4xi32>, tensor<4xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x8x8x4xi8>
  %2 = tosa.clamp %1 {min_val = -7 : i8, max_val = 127 : i8} : (tensor<1x8x8x4xi8>) -> tensor<1x8x8x4xi8>
  %3 = tosa.depthwise_conv2d %2, %taps, %bias, %zp, %zero {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 1, 0, 1>, stride = array<i64: 2, 2>}
      : (tensor<1x8x8x4xi8>, tensor<3x3x4x1xi8>, tensor<4xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x4x4x4xi32>
  %4 = tosa.rescale %3, %multipliers, %shifts, %zero32, %zp {scale32 = true, rounding_mode = DOUBLE_ROUND, per_channel = true, input_unsigned = false, output_unsigned = false}
      : (tensor<1x4x4x4xi32>, tensor<4xi32>, tensor<4xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<1x4x4x4xi8>
  %5 = tosa.avg_pool2d %4, %zp, %zp {acc_type = i32, kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>}
      : (tensor<1x4x4x4xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x2x4xi8>
  %shape = tosa.const_shape {values = dense<[1, 16]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %6 = tosa.reshape %5, %shape : (tensor<1x2x2x4xi8>, !tosa.shape<2>) -> tensor<1x16xi8>
  return %6 : tensor<1x16xi8>
}

// RUN: %{check} floating
func.func @floating(%x: tensor<1x6x6x3xf32>, %filters: tensor<3x3x3x3xf32>, %bias: tensor<3xf32>, %w: tensor<1x27x5xf32>) -> tensor<1x1x5xf32> {
  %zero = "tosa.const"() <{values = dense<[0.0]> : tensor<1xf32>}> : () -> tensor<1xf32>
  %0 = tosa.conv2d %x, %filters, %bias, %zero, %zero {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>}
      : (tensor<1x6x6x3xf32>, tensor<3x3x3x3xf32>, tensor<3xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x6x6x3xf32>
  %1 = tosa.add %0, %x : (tensor<1x6x6x3xf32>, tensor<1x6x6x3xf32>) -> tensor<1x6x6x3xf32>
  %2 = tosa.tanh %1 : (tensor<1x6x6x3xf32>) -> tensor<1x6x6x3xf32>
  %3 = tosa.max_pool2d %2 {kernel = array<i64: 3, 3>, pad = array<i64: 0, 1, 0, 1>, stride = array<i64: 2, 2>} : (tensor<1x6x6x3xf32>) -> tensor<1x3x3x3xf32>
  %4 = tosa.transpose %3 {perms = array<i32: 0, 3, 1, 2>} : (tensor<1x3x3x3xf32>) -> tensor<1x3x3x3xf32>
  %shape = tosa.const_shape {values = dense<[1, 1, 27]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %5 = tosa.reshape %4, %shape : (tensor<1x3x3x3xf32>, !tosa.shape<3>) -> tensor<1x1x27xf32>
  %6 = tosa.matmul %5, %w, %zero, %zero : (tensor<1x1x27xf32>, tensor<1x27x5xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x5xf32>
  %7 = tosa.sigmoid %6 : (tensor<1x1x5xf32>) -> tensor<1x1x5xf32>
  return %7 : tensor<1x1x5xf32>
}

// RUN: %{import} unsigned | FileCheck %s --check-prefix=UNSIGNED
// RUN: %{check} unsigned
// UNSIGNED: %arg0: memref<40xi8> {sluice.unsigned}, %arg1: memref<40xi8> {sluice.result = 0 : i64, sluice.unsigned}
func.func @unsigned(%x: tensor<40xui8>) -> tensor<40xui8> {
  %one = "tosa.const"() <{values = dense<[1073741824]> : tensor<1xi32>}> : () -> tensor<1xi32>
  %shift = "tosa.const"() <{values = dense<[30]> : tensor<1xi8>}> : () -> tensor<1xi8>
  %middle = "tosa.const"() <{values = dense<[128]> : tensor<1xui8>}> : () -> tensor<1xui8>
  %zero = "tosa.const"() <{values = dense<[0]> : tensor<1xi8>}> : () -> tensor<1xi8>
  %0 = tosa.rescale %x, %one, %shift, %middle, %zero {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = true, output_unsigned = false}
      : (tensor<40xui8>, tensor<1xi32>, tensor<1xi8>, tensor<1xui8>, tensor<1xi8>) -> tensor<40xi8>
  %1 = tosa.reverse %0 {axis = 0 : i32} : (tensor<40xi8>) -> tensor<40xi8>
  %2 = tosa.rescale %1, %one, %shift, %zero, %middle {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = true}
      : (tensor<40xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xui8>) -> tensor<40xui8>
  return %2 : tensor<40xui8>
}

// RUN: %{check} lookups
func.func @lookups(%x: tensor<1x4x6x2xi8>, %table: tensor<256xi8>) -> (tensor<1x8x12x2xi8>, tensor<1x4x2xi32>) {
  %0 = tosa.table %x, %table : (tensor<1x4x6x2xi8>, tensor<256xi8>) -> tensor<1x4x6x2xi8>
  %scale = tosa.const_shape {values = dense<[2, 1, 2, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %none = tosa.const_shape {values = dense<0> : tensor<2xindex>} : () -> !tosa.shape<2>
  %border = tosa.const_shape {values = dense<1> : tensor<2xindex>} : () -> !tosa.shape<2>
  %1 = tosa.resize %0, %scale, %none, %border {mode = NEAREST_NEIGHBOR}
      : (tensor<1x4x6x2xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x8x12x2xi8>
  %2 = tosa.argmax %0 {axis = 2 : i32} : (tensor<1x4x6x2xi8>) -> tensor<1x4x2xi32>
  return %1, %2 : tensor<1x8x12x2xi8>, tensor<1x4x2xi32>
}

// RUN: %{check} dynamic_batch 5x8 5x8
// RUN: %{check} dynamic_batch 5x8 1x8
func.func @dynamic_batch(%a: tensor<?x8xi32>, %b: tensor<?x8xi32>) -> tensor<1x8xi32> {
  %0 = tosa.add %a, %b : (tensor<?x8xi32>, tensor<?x8xi32>) -> tensor<?x8xi32>
  %1 = tosa.reduce_max %0 {axis = 0 : i32} : (tensor<?x8xi32>) -> tensor<1x8xi32>
  return %1 : tensor<1x8xi32>
}

// RUN: %{check} upsampling
func.func @upsampling(%x: tensor<1x3x3x2xf32>, %filters: tensor<2x2x2x2xf32>, %bias: tensor<2xf32>) -> tensor<1x6x6x2xf32> {
  %zero = "tosa.const"() <{values = dense<[0.0]> : tensor<1xf32>}> : () -> tensor<1xf32>
  %0 = tosa.transpose_conv2d %x, %filters, %bias, %zero, %zero {acc_type = f32, out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>}
      : (tensor<1x3x3x2xf32>, tensor<2x2x2x2xf32>, tensor<2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x6x6x2xf32>
  return %0 : tensor<1x6x6x2xf32>
}

// With inputs of -128, runs of two weights just fit in 16 bits in the first layer, and just miss in the second.
// RUN: %{import} partial_sums | FileCheck %s --check-prefix=SHORT
// RUN: %{check} partial_sums
// SHORT: affine.for %{{.*}} = 0 to 2 iter_args
// SHORT-COUNT-2: arith.muli {{.*}} : i16
// SHORT: affine.for %{{.*}} = 0 to 4 iter_args
// SHORT-NOT: i16
func.func @partial_sums(%x: tensor<1x1x1x4xi8>) -> (tensor<1x1x1x2xi32>, tensor<1x1x1x2xi32>) {
  %zp = "tosa.const"() <{values = dense<9> : tensor<1xi8>}> : () -> tensor<1xi8>
  %zero = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %bias = "tosa.const"() <{values = dense<[5, -5]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %fits = "tosa.const"() <{values = dense<[[[[-128, -127, 3, 4]]], [[[1, 2, 127, 127]]]]> : tensor<2x1x1x4xi8>}> : () -> tensor<2x1x1x4xi8>
  %misses = "tosa.const"() <{values = dense<[[[[-128, 2, -128, 4]]], [[[1, 2, -128, -128]]]]> : tensor<2x1x1x4xi8>}> : () -> tensor<2x1x1x4xi8>
  %0 = tosa.conv2d %x, %fits, %bias, %zp, %zero {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
      : (tensor<1x1x1x4xi8>, tensor<2x1x1x4xi8>, tensor<2xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x1x2xi32>
  %1 = tosa.conv2d %x, %misses, %bias, %zp, %zero {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
      : (tensor<1x1x1x4xi8>, tensor<2x1x1x4xi8>, tensor<2xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x1x2xi32>
  return %0, %1 : tensor<1x1x1x2xi32>, tensor<1x1x1x2xi32>
}

// RUN: %{import} spaced_sums | FileCheck %s --check-prefix=SPACED
// RUN: %{check} spaced_sums
// SPACED: affine.load %arg0[0, %[[K:.*]]] :
// SPACED: affine.load %arg0[0, %[[K]] + 2]
// SPACED: arith.addi {{.*}} : i16
func.func @spaced_sums(%x: tensor<1x4xi8>, %start: tensor<1x2xi32>) -> tensor<1x2xi32> {
  %w = arith.constant dense<[[-128, 1], [-128, 2], [3, 127], [4, 127]]> : tensor<4x2xi8>
  %y = linalg.matmul ins(%x, %w : tensor<1x4xi8>, tensor<4x2xi8>) outs(%start : tensor<1x2xi32>) -> tensor<1x2xi32>
  return %y : tensor<1x2xi32>
}
