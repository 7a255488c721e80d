// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: sluice check %s --profile --report page.html --json > run.json
// RUN: python3 %S/Inputs/check_profile.py run.json kernel.trace.json | FileCheck %s
// RUN: sluice check %s --profile | FileCheck %s --check-prefix=TABLE

// Profiling changes no counter, and lockstep and a second run change no profile.
// RUN: sluice check %s --json | sed 's/,"compile_seconds.*//' > plain.txt
// RUN: sed 's/,"compile_seconds.*//' run.json | diff - plain.txt
// RUN: sluice check %s --cosim --profile --profile-trace again.json --report again.html
// RUN: cmp kernel.trace.json again.json && cmp page.html again.html

// RUN: sluice check %s --sim systemc --dram-latency 900 --profile --json > run.json
// RUN: python3 %S/Inputs/check_profile.py run.json kernel.trace.json | FileCheck %s

// RUN: not sluice check %s --profile --sim iss 2>&1 | FileCheck %s --check-prefix=ISS
// ISS: error: --profile and --report need the RTL
// RUN: cp %s copy.mlir && not sluice check copy.mlir --report copy.mlir && cmp %s copy.mlir

// RUN: sluice check %S/../tools/tensors.mlir --profile | FileCheck %s --check-prefix=TENSORS
// TENSORS: arith.mul{{[fi]}}, line

// TABLE: cycles [[CYCLES:[0-9,]+]]
// TABLE: loop nest cycles compute DMA memory banks scalar
// TABLE-NEXT: @two_nests [[CYCLES]]

// CHECK: @two_nests:
func.func @two_nests(%a: memref<16x64xf32>, %b: memref<2048xi32>, %c: memref<2048xi32>) {
  // CHECK-NEXT: {{^}}.affine.for [[#@LINE+1]]:
  affine.for %i = 0 to 16 {
    // 128 beats of 8 cycles.
    // CHECK-NEXT: {{^}}..affine.for [[#@LINE+1]]: compute 10{{[2-9][0-9]}},
    affine.for %j = 0 to 64 {
      %0 = affine.load %a[%i, %j] : memref<16x64xf32>
      %1 = math.sqrt %0 : f32
      affine.store %1, %a[%i, %j] : memref<16x64xf32>
    }
  }
  // CHECK-NEXT: {{^}}.linalg.add [[#@LINE+1]]: compute 2{{[5-9][0-9]}},
  linalg.add ins(%b, %b : memref<2048xi32>, memref<2048xi32>) outs(%c : memref<2048xi32>)
  return
}
// CHECK-DAG: transfer arg0 in
// CHECK-DAG: transfer arg0 out
// CHECK-DAG: transfer arg1 in
// CHECK-DAG: transfer arg2 out
