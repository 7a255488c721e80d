// DEFINE: %{import} = sluice-opt %s --import --mlir-print-local-scope --entry
// DEFINE: %{check} = sluice check %s --sim iss --fp strict --entry

// RUN: %{import} reshapes | FileCheck %s --check-prefix=RESHAPE
// RUN: %{check} reshapes
// RESHAPE: affine.for %[[I:.*]] = 0 to 6
// RESHAPE: affine.for %[[J:.*]] = 0 to 8
// RESHAPE: affine.load %arg0[%[[I]], %[[J]]]
// RESHAPE: affine.load %arg1[%[[J]] * 6 + %[[I]]]
// RESHAPE: affine.store %{{.*}}, %arg2[%[[I]] + 1, %[[J]] * 2 + 1]
func.func @reshapes(%a: memref<6x8xi32>, %b: memref<48xi32>, %out: memref<8x20xi32>) {
  %flat = memref.collapse_shape %a [[0, 1]] : memref<6x8xi32> into memref<48xi32>
  %grid = memref.expand_shape %b [[0, 1]] output_shape [8, 6] : memref<48xi32> into memref<8x6xi32>
  %turned = memref.transpose %grid (i, j) -> (j, i) : memref<8x6xi32> to memref<6x8xi32, strided<[1, 6]>>
  %odd = memref.reinterpret_cast %out to offset: [21], sizes: [6, 8], strides: [20, 2]
      : memref<8x20xi32> to memref<6x8xi32, strided<[20, 2], offset: 21>>
  affine.for %i = 0 to 6 {
    affine.for %j = 0 to 8 {
      %x = affine.load %flat[%i * 8 + %j] : memref<48xi32>
      %y = affine.load %turned[%i, %j] : memref<6x8xi32, strided<[1, 6]>>
      %z = arith.subi %x, %y : i32
      affine.store %z, %odd[%i, %j] : memref<6x8xi32, strided<[20, 2], offset: 21>>
    }
  }
  return
}

// RUN: %{import} column_of_dynamic | FileCheck %s --check-prefix=COLUMN
// RUN: %{check} column_of_dynamic 13x5 5x13
// COLUMN: affine.load %arg0[%[[J:.*]], %[[I:.*]]] :
// COLUMN: affine.store %{{.*}}, %arg1[%[[I]], %[[J]]]
func.func @column_of_dynamic(%in: memref<?x?xf32>, %out: memref<?x?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %in, %c0 : memref<?x?xf32>
  %columns = memref.dim %in, %c1 : memref<?x?xf32>
  scf.for %i = %c0 to %columns step %c1 {
    %column = memref.subview %in[0, %i] [%rows, 1] [1, 1] : memref<?x?xf32> to memref<?xf32, strided<[?], offset: ?>>
    %row = memref.subview %out[%i, 0] [1, %rows] [1, 1] : memref<?x?xf32> to memref<?xf32, strided<[1], offset: ?>>
    memref.copy %column, %row : memref<?xf32, strided<[?], offset: ?>> to memref<?xf32, strided<[1], offset: ?>>
  }
  return
}

// RUN: %{import} layouts | FileCheck %s --check-prefix=LAYOUT
// RUN: %{check} layouts _ _ 9x7 9
// LAYOUT: %arg0: memref<3x2x4x4xi32>, %arg1: memref<9x7xi32, strided<[10, 1], offset: 3>>
// LAYOUT: memref.alloc({{.*}}) : memref<?x7x2xi32>
// LAYOUT: affine.load %arg0[%[[I:.*]] floordiv 4, %[[J:.*]] floordiv 4, %[[I]] mod 4, %[[J]] mod 4]
!tiled = memref<9x7xi32, affine_map<(i, j) -> (i floordiv 4, j floordiv 4, i mod 4, j mod 4)>>
!paired = memref<?x7xi32, affine_map<(i, j) -> (i floordiv 2, j, i mod 2)>>
!pitched = memref<9x7xi32, strided<[10, 1], offset: 3>>
func.func @layouts(%a: !tiled, %b: !pitched, %out: memref<?x7xi32>, %n: index) {
  %pairs = memref.alloc(%n) : !paired
  affine.for %i = 0 to %n {
    affine.for %j = 0 to 7 {
      %x = affine.load %a[%i, %j] : !tiled
      %y = affine.load %b[%i, %j] : !pitched
      %z = arith.addi %x, %y : i32
      affine.store %z, %pairs[%i, %j] : !paired
    }
  }
  affine.for %i = 0 to %n {
    affine.for %j = 0 to 7 {
      %x = affine.load %pairs[symbol(%n) - 1 - %i, %j] : !paired
      affine.store %x, %out[%i, %j] : memref<?x7xi32>
    }
  }
  return
}

// RUN: %{import} ping_pong | FileCheck %s --check-prefix=SWAP
// RUN: %{check} ping_pong
// SWAP-NOT: -> (memref
func.func @ping_pong(%a: memref<30xi32>, %b: memref<30xi32>) -> memref<30xi32> {
  %last:2 = affine.for %t = 0 to 5 iter_args(%from = %a, %to = %b) -> (memref<30xi32>, memref<30xi32>) {
    affine.for %i = 1 to 30 {
      %x = affine.load %from[%i - 1] : memref<30xi32>
      %y = affine.load %from[%i] : memref<30xi32>
      %z = arith.addi %x, %y : i32
      affine.store %z, %to[%i] : memref<30xi32>
    }
    affine.yield %to, %from : memref<30xi32>, memref<30xi32>
  }
  return %last#0 : memref<30xi32>
}

// RUN: %{import} results | FileCheck %s --check-prefix=RESULT
// RUN: %{check} results 11
// RESULT: %arg1: memref<?xi32> {sluice.result = 0 : i64, sluice.shape = affine_map<()[s0] -> (s0 + 1)>}
// RESULT-SAME: %arg2: memref<?xi32> {sluice.result = 2
// RESULT-SAME: %arg3: memref<?xi32> {sluice.result = 3
// RESULT-SAME: -> i32
// RESULT-NOT: alloc
func.func @results(%in: memref<?xi32>) -> (memref<?xi32>, i32, memref<?xi32>, memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %n = memref.dim %in, %c0 : memref<?xi32>
  %size = arith.addi %n, %c1 : index
  %sums = memref.alloc(%size) : memref<?xi32>
  affine.store %zero, %sums[0] : memref<?xi32>
  %total = affine.for %i = 0 to %n iter_args(%a = %zero) -> i32 {
    %x = affine.load %in[%i] : memref<?xi32>
    %b = arith.addi %a, %x : i32
    affine.store %b, %sums[%i + 1] : memref<?xi32>
    affine.yield %b : i32
  }
  return %sums, %total, %sums, %in : memref<?xi32>, i32, memref<?xi32>, memref<?xi32>
}
