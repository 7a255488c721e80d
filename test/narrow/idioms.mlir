// RUN: sluice-opt --narrow %s | FileCheck %s --implicit-check-not=arith.ext \
// RUN:   --implicit-check-not=arith.trunci

// CHECK-LABEL: @weighted_bytes
// CHECK:      sluice.wide_mul %arg0, {{.*}} : (i8, i8) -> i16
// CHECK-NEXT: sluice.wide_mul_add %arg1, {{.*}} : (i8, i8, i16) -> i16
// CHECK-NEXT: sluice.narrow_shift {{.*}} : (i16, i8) -> i8
func.func @weighted_bytes(%a: i8, %b: i8) -> i8 {
  %c8 = arith.constant 8 : i32
  %c56 = arith.constant 56 : i32
  %c200 = arith.constant 200 : i32
  %x = arith.extui %a : i8 to i32
  %y = arith.extui %b : i8 to i32
  %0 = arith.muli %x, %c56 : i32
  %1 = arith.muli %y, %c200 : i32
  %2 = arith.addi %0, %1 : i32
  %3 = arith.shrui %2, %c8 : i32
  %4 = arith.trunci %3 : i32 to i8
  return %4 : i8
}

// CHECK-LABEL: @q15_product
// CHECK:      sluice.mul_fraction %arg0, %arg1 {round} : i16
// CHECK-NEXT: return
func.func @q15_product(%a: i16, %b: i16) -> i16 {
  %half = arith.constant 16384 : i32
  %point = arith.constant 15 : i32
  %most = arith.constant 32767 : i32
  %x = arith.extsi %a : i16 to i32
  %y = arith.extsi %b : i16 to i32
  %0 = arith.muli %x, %y : i32
  %1 = arith.addi %0, %half : i32
  %2 = arith.shrsi %1, %point : i32
  %3 = arith.minsi %2, %most : i32
  %4 = arith.trunci %3 : i32 to i16
  return %4 : i16
}

// CHECK-LABEL: @high_half
// CHECK:      sluice.mul_high %arg0, %arg1 : i32
// CHECK-NEXT: return
func.func @high_half(%a: i32, %b: i32) -> i32 {
  %c32 = arith.constant 32 : i64
  %x = arith.extsi %a : i32 to i64
  %y = arith.extsi %b : i32 to i64
  %0 = arith.muli %x, %y : i64
  %1 = arith.shrsi %0, %c32 : i64
  %2 = arith.trunci %1 : i64 to i32
  return %2 : i32
}

// CHECK-LABEL: @saturated_difference_and_mean
// CHECK-DAG: sluice.saturating_add %arg0, %arg1 {is_unsigned, subtract} : i8
// CHECK-DAG: sluice.average %arg0, %arg1 {is_unsigned, round} : i8
func.func @saturated_difference_and_mean(%a: i8, %b: i8) -> (i8, i8) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %x = arith.extui %a : i8 to i32
  %y = arith.extui %b : i8 to i32
  %0 = arith.subi %x, %y : i32
  %1 = arith.maxsi %0, %c0 : i32
  %2 = arith.trunci %1 : i32 to i8
  %3 = arith.addi %x, %y : i32
  %4 = arith.addi %3, %c1 : i32
  %5 = arith.shrui %4, %c1 : i32
  %6 = arith.trunci %5 : i32 to i8
  return %2, %6 : i8, i8
}

// CHECK-LABEL: @distance
// CHECK-NEXT: arith.maxui %arg0, %arg1 : i8
// CHECK-NEXT: arith.minui %arg0, %arg1 : i8
// CHECK-NEXT: arith.subi {{.*}} : i8
func.func @distance(%a: i8, %b: i8) -> i8 {
  %x = arith.extui %a : i8 to i32
  %y = arith.extui %b : i8 to i32
  %0 = arith.subi %x, %y : i32
  %1 = math.absi %0 : i32
  %2 = arith.trunci %1 : i32 to i8
  return %2 : i8
}

// The sum can pass 16 bits, but no bit above them reaches the result.
// CHECK-LABEL: @only_low_bits_are_used
// CHECK-NOT: i32
// CHECK:     sluice.narrow_shift {{.*}} : (i16, i8) -> i8
func.func @only_low_bits_are_used(%a: i8, %b: i8) -> i8 {
  %c8 = arith.constant 8 : i32
  %c128 = arith.constant 128 : i32
  %x = arith.extui %a : i8 to i32
  %y = arith.extui %b : i8 to i32
  %0 = arith.muli %x, %x : i32
  %1 = arith.muli %y, %y : i32
  %2 = arith.addi %0, %1 : i32
  %3 = arith.addi %2, %c128 : i32
  %4 = arith.shrui %3, %c8 : i32
  %5 = arith.trunci %4 : i32 to i8
  return %5 : i8
}
