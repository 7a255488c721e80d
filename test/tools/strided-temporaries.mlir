// `check` runs a source whose temporary has a strided layout.
// DEFINE: %{make} =
// DEFINE: %{layout} =
// DEFINE: %{source} = sed 's/MAKE/%{make}/; s/LAYOUT/%{layout}/' %s > %t.mlir

// REDEFINE: %{make} = memref.alloc(%height)
// REDEFINE: %{layout} = strided<[128, 2], offset: 3>
// RUN: %{source} && sluice check %t.mlir _ _ 60 --sim iss
// REDEFINE: %{layout} = strided<[-51, 1], offset: 153>
// RUN: %{source} && sluice check %t.mlir _ _ 60 --sim iss

// REDEFINE: %{make} = memref.alloca(%height)[%width]
// REDEFINE: %{layout} = strided<[?, 1]>
// RUN: %{source} && sluice check %t.mlir _ _ 60 --sim iss
// REDEFINE: %{layout} = affine_map<(i, j)[pitch] -> (i + j * pitch)>
// RUN: %{source} && sluice check %t.mlir _ _ 60 --sim iss

// REDEFINE: %{layout} = affine_map<(i, j)[pitch] -> (j - i * pitch)>
// RUN: %{source} && not sluice check %t.mlir _ _ 60 --sim iss 2>&1 | FileCheck %s
// CHECK: error: {{.*}}the layout puts elements before the start of the allocation

func.func @turn(%a: memref<4x51xf32>, %b: memref<4x51xf32>, %width: index) {
  %height = arith.constant 4 : index
  %copy = MAKE : memref<?x51xf32, LAYOUT>
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 51 {
      %0 = affine.load %a[%i, %j] : memref<4x51xf32>
      affine.store %0, %copy[%i, %j] : memref<?x51xf32, LAYOUT>
    }
  }
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 51 {
      %0 = affine.load %copy[3 - %i, 50 - %j] : memref<?x51xf32, LAYOUT>
      affine.store %0, %b[%i, %j] : memref<4x51xf32>
    }
  }
  return
}
