// A sum of 257 bytes fits in 16 bits, and one of 258 does not.
// RUN: sluice-opt --narrow %s | FileCheck %s
// RUN: sluice check %s --entry fits --sim iss
// RUN: sluice check %s --entry overflows --sim iss
// RUN: sluice check %s --entry nested --sim iss

// CHECK-LABEL: @fits
// CHECK: iter_args({{.*}}) -> (i16)
// CHECK: sluice.wide_add {{.*}} : (i16, i8) -> i16
// CHECK: sluice.mul_high {{.*}} : i16
func.func @fits(%x: memref<300xi8>, %mean: memref<40xi8>) {
  %zero = arith.constant 0 : i32
  %high = arith.constant 254 : i8
  %count = arith.constant 257 : i32
  affine.for %i = 0 to 40 {
    %sum = affine.for %j = 0 to 257 iter_args(%partial = %zero) -> i32 {
      %byte = affine.load %x[%i + %j] : memref<300xi8>
      %large = arith.ori %byte, %high : i8
      %wide = arith.extui %large : i8 to i32
      %next = arith.addi %partial, %wide : i32
      affine.yield %next : i32
    }
    %quotient = arith.divui %sum, %count : i32
    %result = arith.trunci %quotient : i32 to i8
    affine.store %result, %mean[%i] : memref<40xi8>
  }
  return
}

// CHECK-LABEL: @overflows
// CHECK: iter_args({{.*}}) -> (i32)
// CHECK: iter_args({{.*}}) -> (i32)
func.func @overflows(%x: memref<2x129xi8>) -> i32 {
  %zero = arith.constant 0 : i32
  %high = arith.constant 254 : i8
  %sum = affine.for %i = 0 to 2 iter_args(%rows = %zero) -> i32 {
    %row = affine.for %j = 0 to 129 iter_args(%partial = %rows) -> i32 {
      %byte = affine.load %x[%i, %j] : memref<2x129xi8>
      %large = arith.ori %byte, %high : i8
      %wide = arith.extui %large : i8 to i32
      %next = arith.addi %wide, %partial : i32
      affine.yield %next : i32
    }
    affine.yield %row : i32
  }
  return %sum : i32
}

// CHECK-LABEL: @nested
// CHECK: iter_args({{.*}}) -> (i16)
// CHECK: iter_args({{.*}}) -> (i16)
func.func @nested(%x: memref<16x16xi8>) -> i32 {
  %zero = arith.constant 0 : i32
  %high = arith.constant 254 : i8
  %sum = affine.for %i = 0 to 16 iter_args(%rows = %zero) -> i32 {
    %row = affine.for %j = 0 to 16 iter_args(%partial = %rows) -> i32 {
      %byte = affine.load %x[%i, %j] : memref<16x16xi8>
      %large = arith.ori %byte, %high : i8
      %wide = arith.extui %large : i8 to i32
      %next = arith.addi %partial, %wide : i32
      affine.yield %next : i32
    }
    affine.yield %row : i32
  }
  return %sum : i32
}
