// TOSA's rescale is written in i64, and runs in lanes of at most 32 bits.
// RUN: sluice-opt --import --narrow --entry=usual %s | FileCheck %s --implicit-check-not="{{i64$}}"
// RUN: sluice-opt --import --narrow --entry=any_shift %s \
// RUN:   | FileCheck %s --check-prefix=PAIRS --implicit-check-not="{{i64$}}"
// RUN: sluice check %s --entry usual --sim iss
// RUN: sluice check %s --entry any_shift --sim iss

// CHECK: sluice.mul_fraction {{.*}} {round} : i32
// CHECK: sluice.round_shift {{.*}} : i32
// CHECK: sluice.clip {{.*}} -> i16
// CHECK: sluice.clip {{.*}} -> i8
func.func @usual(%x: tensor<500x4xi32>) -> tensor<500x4xi8> {
  %multiplier = "tosa.const"()
      {values = dense<[1073741824, 2147483647, 1518500250, 1234567891]> : tensor<4xi32>}
      : () -> tensor<4xi32>
  %shift = "tosa.const"() {values = dense<[32, 55, 54, 62]> : tensor<4xi8>} : () -> tensor<4xi8>
  %in = "tosa.const"() {values = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  %out = "tosa.const"() {values = dense<-5> : tensor<1xi8>} : () -> tensor<1xi8>
  %y = tosa.rescale %x, %multiplier, %shift, %in, %out
      {scale32 = true, rounding_mode = DOUBLE_ROUND, per_channel = true, input_unsigned = false,
       output_unsigned = false}
      : (tensor<500x4xi32>, tensor<4xi32>, tensor<4xi8>, tensor<1xi32>, tensor<1xi8>)
      -> tensor<500x4xi8>
  return %y : tensor<500x4xi8>
}

// PAIRS: sluice.mul_high
func.func @any_shift(%x: tensor<500x4xi16>) -> tensor<500x4xi32> {
  %multiplier = "tosa.const"()
      {values = dense<[1073741824, 2147483647, 1518500250, 1234567891]> : tensor<4xi32>}
      : () -> tensor<4xi32>
  %shift = "tosa.const"() {values = dense<[17, 31, 32, 40]> : tensor<4xi8>} : () -> tensor<4xi8>
  %in = "tosa.const"() {values = dense<0> : tensor<1xi16>} : () -> tensor<1xi16>
  %out = "tosa.const"() {values = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  %y = tosa.rescale %x, %multiplier, %shift, %in, %out
      {scale32 = true, rounding_mode = DOUBLE_ROUND, per_channel = true, input_unsigned = false,
       output_unsigned = false}
      : (tensor<500x4xi16>, tensor<4xi32>, tensor<4xi8>, tensor<1xi16>, tensor<1xi32>)
      -> tensor<500x4xi32>
  return %y : tensor<500x4xi32>
}
