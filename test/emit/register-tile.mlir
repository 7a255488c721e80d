// Seven accumulators of four registers and one operand fill the register file.
// RUN: sluice-emit %s | grep -v -e '\.loc' -e '^\.Ltmp' \
// RUN:   | FileCheck %s --implicit-check-not=vmv4r --implicit-check-not=vs4r

!v = vector<64xf32>
!a = memref<28x130xf32, 1>
!b = memref<100x192xf32, 1>
!c = memref<28x192xf32, 1>
func.func @tile(%columns: index) {
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %a = sluice.buffer at 0 : !a
  %b = sluice.buffer at 14592 : !b
  %c = sluice.buffer at 108000 : !c
  affine.for %i = 0 to 28 step 7 {
    affine.for %j = 0 to %columns step 64 {
      %n = affine.min affine_map<(j)[n] -> (64, n - j)>(%j)[%columns]
      %i0 = affine.apply affine_map<(i) -> (i + 0)>(%i)
      %i1 = affine.apply affine_map<(i) -> (i + 1)>(%i)
      %i2 = affine.apply affine_map<(i) -> (i + 2)>(%i)
      %i3 = affine.apply affine_map<(i) -> (i + 3)>(%i)
      %i4 = affine.apply affine_map<(i) -> (i + 4)>(%i)
      %i5 = affine.apply affine_map<(i) -> (i + 5)>(%i)
      %i6 = affine.apply affine_map<(i) -> (i + 6)>(%i)
      %z = sluice.splat %zero length %n : !v
      %sum:7 = affine.for %k = 0 to 100
          iter_args(%s0 = %z, %s1 = %z, %s2 = %z, %s3 = %z, %s4 = %z, %s5 = %z, %s6 = %z)
          -> (!v, !v, !v, !v, !v, !v, !v) {
        %row = sluice.load %b[%k, %j] stride %c1 length %n : !b -> !v
        %a0 = affine.load %a[%i + 0, %k] : !a
        %t0 = sluice.lanewise "math.fma"(%a0, %row, %s0) length %n : (f32, !v, !v) -> !v
        %a1 = affine.load %a[%i + 1, %k] : !a
        %t1 = sluice.lanewise "math.fma"(%a1, %row, %s1) length %n : (f32, !v, !v) -> !v
        %a2 = affine.load %a[%i + 2, %k] : !a
        %t2 = sluice.lanewise "math.fma"(%a2, %row, %s2) length %n : (f32, !v, !v) -> !v
        %a3 = affine.load %a[%i + 3, %k] : !a
        %t3 = sluice.lanewise "math.fma"(%a3, %row, %s3) length %n : (f32, !v, !v) -> !v
        %a4 = affine.load %a[%i + 4, %k] : !a
        %t4 = sluice.lanewise "math.fma"(%a4, %row, %s4) length %n : (f32, !v, !v) -> !v
        %a5 = affine.load %a[%i + 5, %k] : !a
        %t5 = sluice.lanewise "math.fma"(%a5, %row, %s5) length %n : (f32, !v, !v) -> !v
        %a6 = affine.load %a[%i + 6, %k] : !a
        %t6 = sluice.lanewise "math.fma"(%a6, %row, %s6) length %n : (f32, !v, !v) -> !v
        affine.yield %t0, %t1, %t2, %t3, %t4, %t5, %t6 : !v, !v, !v, !v, !v, !v, !v
      }
      sluice.store %sum#0 to %c[%i0, %j] stride %c1 length %n : !v -> !c
      sluice.store %sum#1 to %c[%i1, %j] stride %c1 length %n : !v -> !c
      sluice.store %sum#2 to %c[%i2, %j] stride %c1 length %n : !v -> !c
      sluice.store %sum#3 to %c[%i3, %j] stride %c1 length %n : !v -> !c
      sluice.store %sum#4 to %c[%i4, %j] stride %c1 length %n : !v -> !c
      sluice.store %sum#5 to %c[%i5, %j] stride %c1 length %n : !v -> !c
      sluice.store %sum#6 to %c[%i6, %j] stride %c1 length %n : !v -> !c
    }
  }
  return
}

// The inner loop has no counter and no vsetvli, keeps its order, and loads each scalar one
// instruction early.
// CHECK-COUNT-7: vmv.v.i
// CHECK-NEXT:    [[LOOP:.LBB[0-9_]+]]:
// CHECK-NEXT:      flw [[FIRST:f[a-z0-9]+]], 0(
// CHECK-NEXT:      vle32.v [[ROW:v[0-9]+]], ([[B:[a-z0-9]+]])
// CHECK-NEXT:      flw [[SECOND:f[a-z0-9]+]], 520(
// CHECK-NEXT:      vfmacc.vf {{v[0-9]+}}, [[FIRST]], [[ROW]]
// CHECK-NEXT:      flw
// CHECK-NEXT:      vfmacc.vf {{v[0-9]+}}, [[SECOND]], [[ROW]]
// CHECK-COUNT-5:   vfmacc.vf
// CHECK-NEXT:      addi [[B]], [[B]], 768
// CHECK-NEXT:      addi
// CHECK-NEXT:      addi
// CHECK-NEXT:      bne [[B]], {{[a-z0-9]+}}, [[LOOP]]
