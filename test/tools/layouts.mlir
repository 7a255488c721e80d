// DEFINE: %{layout} =
// DEFINE: %{source} = sed 's/LAYOUT/%{layout}/' %s > %t.mlir

// Elements may lie before an array's pointer.
// REDEFINE: %{layout} = strided<[-1000]>
// RUN: %{source} && sluice check %t.mlir --sim iss
// REDEFINE: %{layout} = strided<[1], offset: -500>
// RUN: %{source} && sluice check %t.mlir --sim iss

// REDEFINE: %{layout} = strided<[4611686018427387904]>
// RUN: %{source} && not sluice check %t.mlir --sim iss 2>&1 | FileCheck %s --check-prefix=FAR
// FAR: error: arg0 of shape 100 does not fit

// REDEFINE: %{layout} = affine_map<(d) -> (d mod 4)>
// RUN: %{source} && not sluice check %t.mlir --sim iss 2>&1 | FileCheck %s --check-prefix=SHARED
// SHARED: error: arg0 has a layout map that does not give each element a place of its own

func.func @swap(%a: memref<100xf32, LAYOUT>, %b: memref<100xf32>) {
  affine.for %i = 0 to 100 {
    %0 = affine.load %a[%i] : memref<100xf32, LAYOUT>
    %1 = affine.load %b[%i] : memref<100xf32>
    affine.store %1, %a[%i] : memref<100xf32, LAYOUT>
    affine.store %0, %b[%i] : memref<100xf32>
  }
  return
}
