// RUN: sluice run %s 0.25 --sim iss | FileCheck %s --check-prefix=INSIDE
// RUN: sluice run %s 3.0 --sim iss | FileCheck %s --check-prefix=ABOVE
// RUN: sluice check %s 0.25 --sim iss
// RUN: sluice check %s -3.0 --sim iss
// INSIDE: 0.25
// ABOVE: 0.5
func.func @clamp(%x: f32) -> f32 {
  %low = arith.constant -0.5 : f32
  %high = arith.constant 0.5 : f32
  %y = math.clampf %x to [%low, %high] : f32
  return %y : f32
}
