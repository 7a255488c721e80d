// RUN: sluice-emit %s | FileCheck %s --implicit-check-not=vmv --implicit-check-not=vfmv

!v = vector<32xf32>
!i = vector<32xi32>
!buffer = memref<1024xf32, 1>
func.func @forms(%n: index, %gain: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c5 = arith.constant 5 : index
  %three = arith.constant 3 : i32
  %buffer = sluice.buffer at 0 : !buffer
  // CHECK: vlseg2e32.v
  %re, %im = sluice.load %buffer[%c0] stride %c2 length %n : !buffer -> !v, !v

  // The addend lives on and the multiplicand does not.
  // CHECK: vfmadd.vf
  %0 = sluice.lanewise "math.fma"(%re, %gain, %im) length %n : (!v, f32, !v) -> !v
  // CHECK: vfrsub.vf
  %1 = sluice.lanewise "arith.subf"(%gain, %im) length %n : (f32, !v) -> !v
  %2 = sluice.lanewise "arith.bitcast"(%1) length %n : (!v) -> !i
  // CHECK: vadd.vi
  %3 = sluice.lanewise "arith.addi"(%three, %2) length %n : (i32, !i) -> !i
  %4 = sluice.lanewise "arith.bitcast"(%3) length %n : (!i) -> !v
  // CHECK: vsse32.v
  sluice.store %0 to %buffer[%c0] stride %c5 length %n : !v -> !buffer
  // CHECK: vse32.v
  sluice.store %4 to %buffer[%c1] stride %c1 length %n : !v -> !buffer
  return
}
