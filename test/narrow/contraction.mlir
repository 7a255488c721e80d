// RUN: sluice-opt --narrow %s | FileCheck %s
// RUN: sluice-opt --narrow --fp=fast %s | FileCheck %s --check-prefix=FAST
// RUN: sluice-opt --narrow --fp=strict %s | FileCheck %s --check-prefix=STRICT

// STRICT-NOT: fma

// CHECK-LABEL: @signs
// CHECK-NEXT: sluice.negated_fma %arg0, %arg1, %arg2 {negate_product}
// CHECK-NEXT: sluice.negated_fma %arg0, %arg1, %arg2 {negate_addend}
// CHECK-NEXT: return
func.func @signs(%a: f32, %b: f32, %c: f32) -> (f32, f32) {
  %product = arith.mulf %a, %b : f32
  %0 = arith.subf %c, %product : f32
  %1 = arith.subf %product, %c : f32
  return %0, %1 : f32, f32
}

// CHECK-LABEL: @a_product_that_is_needed_anyway
// CHECK: arith.addf
// FAST-LABEL: @a_product_that_is_needed_anyway
// FAST: arith.addf {{.*}} fastmath<reassoc>
func.func @a_product_that_is_needed_anyway(%a: f32, %b: f32, %c: f32) -> (f32, f32) {
  %product = arith.mulf %a, %b : f32
  %sum = arith.addf %product, %c : f32
  return %product, %sum : f32, f32
}

// CHECK-LABEL: @the_carried_value_stays_in_the_addend
// CHECK:      iter_args(%[[STATE:.*]] = %
// CHECK:      %[[DECAYED:.*]] = arith.mulf %[[STATE]],
// CHECK-NEXT: math.fma %{{.*}}, %arg1, %[[DECAYED]] fastmath<reassoc>
func.func @the_carried_value_stays_in_the_addend(%x: memref<8xf32>, %gain: f32) -> f32 {
  %last = affine.for %i = 0 to 8 iter_args(%state = %gain) -> f32 {
    %sample = affine.load %x[%i] : memref<8xf32>
    %input = arith.mulf %sample, %gain : f32
    %decayed = arith.mulf %state, %gain : f32
    %next = arith.addf %input, %decayed fastmath<reassoc> : f32
    affine.yield %next : f32
  }
  return %last : f32
}

// CHECK-LABEL: @software_floats_do_not_fuse
// CHECK-NOT: fma
func.func @software_floats_do_not_fuse(%a: f64, %b: f64) -> f64 {
  %product = arith.mulf %a, %b : f64
  %sum = arith.addf %product, %a : f64
  return %sum : f64
}
