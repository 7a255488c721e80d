// DEFINE: %{import} = sluice-opt %s --import --entry
// DEFINE: %{check} = sluice check %s --sim iss --entry

#same = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>

// The bias, the product and the activation are one nest, and the weights are transposed.
// RUN: %{import} layer | FileCheck %s --check-prefix=LAYER
// RUN: %{check} layer
// LAYER: memref.global {{.*}} memref<3x2xf32> = dense<{{\[\[}}2.000000e+00, 8.000000e+00], [4.0
// LAYER-NOT: {{memref.alloc|affine.store}}
// LAYER: iter_args
// LAYER-NOT: affine.store
// LAYER: arith.maximumf
// LAYER-NEXT: affine.store
// LAYER-NOT: affine.store
func.func @layer(%x: tensor<9x3xf32>, %bias: tensor<2xf32>) -> tensor<9x2xf32> {
  %stored = arith.constant dense_resource<weights> : tensor<2x3xi8>
  %half = arith.sitofp %stored : tensor<2x3xi8> to tensor<2x3xf32>
  %w = arith.addf %half, %half : tensor<2x3xf32>
  %empty = tensor.empty() : tensor<9x2xf32>
  %start = linalg.broadcast ins(%bias : tensor<2xf32>) outs(%empty : tensor<9x2xf32>) dimensions = [0]
  %y = linalg.matmul indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (i, j)>]
      ins(%x, %w : tensor<9x3xf32>, tensor<2x3xf32>) outs(%start : tensor<9x2xf32>) -> tensor<9x2xf32>
  %zero = arith.constant dense<0.0> : tensor<9x2xf32>
  %active = arith.maximumf %y, %zero : tensor<9x2xf32>
  return %active : tensor<9x2xf32>
}

// RUN: %{import} argument_as_output | FileCheck %s --check-prefix=KEPT
// RUN: %{check} argument_as_output 5x7 7x19 5x19
// KEPT-NOT: affine.store %{{.*}}, %arg2
func.func @argument_as_output(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?xf32>)
    -> (tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>) {
  %d = linalg.matmul ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>) outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %d, %d, %c : tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>
}

// RUN: %{check} softmax
func.func @softmax(%x: tensor<6x40xf32>) -> tensor<6x40xf32> {
  %empty = tensor.empty() : tensor<6x40xf32>
  %y = linalg.softmax dimension(1) ins(%x : tensor<6x40xf32>) outs(%empty : tensor<6x40xf32>) -> tensor<6x40xf32>
  return %y : tensor<6x40xf32>
}

// RUN: %{check} pack_and_unpack
func.func @pack_and_unpack(%x: tensor<13x15xi16>) -> (tensor<4x2x8x4xi16>, tensor<13x15xi16>) {
  %pad = arith.constant 7 : i16
  %tiles = tensor.empty() : tensor<4x2x8x4xi16>
  %packed = linalg.pack %x padding_value(%pad : i16) outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [8, 4]
      into %tiles : tensor<13x15xi16> -> tensor<4x2x8x4xi16>
  %twice = arith.addi %packed, %packed : tensor<4x2x8x4xi16>
  %plain = tensor.empty() : tensor<13x15xi16>
  %unpacked = linalg.unpack %twice outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [8, 4]
      into %plain : tensor<4x2x8x4xi16> -> tensor<13x15xi16>
  return %packed, %unpacked : tensor<4x2x8x4xi16>, tensor<13x15xi16>
}

// RUN: %{import} concatenation | FileCheck %s --check-prefix=CONCAT
// RUN: %{check} concatenation
// CONCAT-NOT: memref.alloc
func.func @concatenation(%a: tensor<4x9xi32>, %b: tensor<3x9xi32>) -> tensor<7x9xi32> {
  %top = arith.muli %a, %a : tensor<4x9xi32>
  %bottom = arith.addi %b, %b : tensor<3x9xi32>
  %both = tensor.concat dim(0) %top, %bottom : (tensor<4x9xi32>, tensor<3x9xi32>) -> tensor<7x9xi32>
  return %both : tensor<7x9xi32>
}

// RUN: %{check} dynamic_padding 5x6
func.func @dynamic_padding(%x: tensor<?x6xi8>, %fill: i8) -> (tensor<?x9xi8>, tensor<?xi8>) {
  %padded = tensor.pad %x low[1, 2] high[3, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %fill : i8
  } : tensor<?x6xi8> to tensor<?x9xi8>
  %flat = tensor.collapse_shape %padded [[0, 1]] : tensor<?x9xi8> into tensor<?xi8>
  return %padded, %flat : tensor<?x9xi8>, tensor<?xi8>
}

// RUN: %{check} arg_max
func.func @arg_max(%x: tensor<7x33xi32>) -> (tensor<7xi32>, tensor<7xindex>, i32) {
  %lowest = arith.constant dense<-2147483648> : tensor<7xi32>
  %first = arith.constant dense<0> : tensor<7xindex>
  %best:2 = linalg.generic {indexing_maps = [#same, #row, #row], iterator_types = ["parallel", "reduction"]}
      ins(%x : tensor<7x33xi32>) outs(%lowest, %first : tensor<7xi32>, tensor<7xindex>) {
  ^bb0(%value: i32, %most: i32, %where: index):
    %j = linalg.index 1 : index
    %wins = arith.cmpi sgt, %value, %most : i32
    %newMost = arith.select %wins, %value, %most : i32
    %newWhere = arith.select %wins, %j, %where : index
    linalg.yield %newMost, %newWhere : i32, index
  } -> (tensor<7xi32>, tensor<7xindex>)
  %zero = arith.constant dense<0> : tensor<i32>
  %sum = linalg.reduce { arith.addi } ins(%best#0 : tensor<7xi32>) outs(%zero : tensor<i32>) dimensions = [0]
  %total = tensor.extract %sum[] : tensor<i32>
  return %best#0, %best#1, %total : tensor<7xi32>, tensor<7xindex>, i32
}

// RUN: %{check} carried_tensors
func.func @carried_tensors(%m: tensor<8x8xi32>, %x: tensor<8xi32>) -> (tensor<8xi32>, tensor<8xi32>) {
  %r:2 = affine.for %t = 0 to 5 iter_args(%now = %x, %before = %x) -> (tensor<8xi32>, tensor<8xi32>) {
    %next = linalg.matvec ins(%m, %now : tensor<8x8xi32>, tensor<8xi32>) outs(%before : tensor<8xi32>) -> tensor<8xi32>
    affine.yield %next, %now : tensor<8xi32>, tensor<8xi32>
  }
  return %r#0, %r#1 : tensor<8xi32>, tensor<8xi32>
}

// RUN: %{check} tiled_by_hand
func.func @tiled_by_hand(%x: tensor<50xi32>, %y: tensor<50xi32>) -> tensor<50xi32> {
  %z = scf.forall (%t) = (0) to (50) step (16) shared_outs(%out = %y) -> tensor<50xi32> {
    %size = affine.min affine_map<(t) -> (16, 50 - t)>(%t)
    %a = tensor.extract_slice %x[%t] [%size] [1] : tensor<50xi32> to tensor<?xi32>
    %b = tensor.extract_slice %out[%t] [%size] [1] : tensor<50xi32> to tensor<?xi32>
    %c = linalg.add ins(%a, %b : tensor<?xi32>, tensor<?xi32>) outs(%b : tensor<?xi32>) -> tensor<?xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %c into %out[%t] [%size] [1] : tensor<?xi32> into tensor<50xi32>
    }
  }
  return %z : tensor<50xi32>
}

// RUN: %{check} on_memrefs
func.func @on_memrefs(%image: memref<1x3x10x10xf32>, %filters: memref<4x3x3x3xf32>, %out: memref<1x4x4x4xf32>) {
  %zero = arith.constant 0.0 : f32
  %maps = memref.alloc() : memref<1x4x8x8xf32>
  %window = memref.alloca() : memref<2x2xf32>
  linalg.fill ins(%zero : f32) outs(%maps : memref<1x4x8x8xf32>)
  linalg.conv_2d_nchw_fchw ins(%image, %filters : memref<1x3x10x10xf32>, memref<4x3x3x3xf32>) outs(%maps : memref<1x4x8x8xf32>)
  linalg.pooling_nchw_max {strides = dense<2> : tensor<2xi64>} ins(%maps, %window : memref<1x4x8x8xf32>, memref<2x2xf32>)
      outs(%out : memref<1x4x4x4xf32>)
  return
}

// RUN: %{check} carried_dynamic_tensor 9
func.func @carried_dynamic_tensor(%x: tensor<?xi32>) -> tensor<?xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%t = %x) -> tensor<?xi32> {
    %n = linalg.mul ins(%t, %x : tensor<?xi32>, tensor<?xi32>) outs(%t : tensor<?xi32>) -> tensor<?xi32>
    scf.yield %n : tensor<?xi32>
  }
  return %r : tensor<?xi32>
}

// RUN: %{check} tensor_in_a_while
func.func @tensor_in_a_while(%x: tensor<9xi32>) -> tensor<9xi32> {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %r:2 = scf.while (%t = %x, %i = %c0) : (tensor<9xi32>, i32) -> (tensor<9xi32>, i32) {
    %go = arith.cmpi slt, %i, %c3 : i32
    scf.condition(%go) %t, %i : tensor<9xi32>, i32
  } do {
  ^bb0(%t: tensor<9xi32>, %i: i32):
    %n = linalg.mul ins(%t, %x : tensor<9xi32>, tensor<9xi32>) outs(%t : tensor<9xi32>) -> tensor<9xi32>
    %j = arith.addi %i, %c1 : i32
    scf.yield %n, %j : tensor<9xi32>, i32
  }
  return %r#0 : tensor<9xi32>
}

// RUN: %{check} vectors_on_tensors
func.func @vectors_on_tensors(%x: tensor<10xf32>) -> tensor<10xf32> {
  %c4 = arith.constant 4 : index
  %c1 = arith.constant 1 : index
  %p = arith.constant 0.0 : f32
  %v = vector.transfer_read %x[%c4], %p : tensor<10xf32>, vector<8xf32>
  %w = vector.transfer_write %v, %x[%c1] : vector<8xf32>, tensor<10xf32>
  return %w : tensor<10xf32>
}

{-#
  dialect_resources: { builtin: { weights: "0x01000000010203040506" } }
#-}
