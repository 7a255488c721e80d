// DEFINE: %{check} = sluice check %s --sim iss --fp strict --entry

// RUN: %{check} overlapping_load_and_store
func.func @overlapping_load_and_store(%data: memref<70xi32>) {
  affine.for %i = 0 to 64 step 8 {
    %v = affine.vector_load %data[%i] : memref<70xi32>, vector<8xi32>
    affine.vector_store %v, %data[%i + 3] : memref<70xi32>, vector<8xi32>
  }
  return
}

// RUN: %{check} carried_vectors 45 45
func.func @carried_vectors(%a: memref<?xf32>, %b: memref<?xf32>) -> (f32, f32) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %pad = arith.constant 0.0 : f32
  %zero = arith.constant dense<0.0> : vector<8xf32>
  %n = memref.dim %a, %c0 : memref<?xf32>
  %sums:2 = scf.for %i = %c0 to %n step %c8 iter_args(%p = %zero, %q = %zero) -> (vector<8xf32>, vector<8xf32>) {
    %x = vector.transfer_read %a[%i], %pad : memref<?xf32>, vector<8xf32>
    %left = arith.subi %n, %i : index
    %mask = vector.create_mask %left : vector<8xi1>
    %y = vector.maskedload %b[%i], %mask, %zero : memref<?xf32>, vector<8xi1>, vector<8xf32> into vector<8xf32>
    %sum = vector.fma %x, %y, %p : vector<8xf32>
    vector.maskedstore %b[%i], %mask, %sum : memref<?xf32>, vector<8xi1>, vector<8xf32>
    scf.yield %q, %sum : vector<8xf32>, vector<8xf32>
  }
  %first = vector.reduction <add>, %sums#0, %pad : vector<8xf32> into f32
  %second = vector.reduction <maximumf>, %sums#1 : vector<8xf32> into f32
  return %first, %second : f32, f32
}

// RUN: %{check} contraction
func.func @contraction(%a: memref<4x6xi32>, %b: memref<5x6xi32>, %c: memref<4x5xi32>, %rows: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  %x = vector.transfer_read %a[%c0, %c0], %pad : memref<4x6xi32>, vector<4x6xi32>
  %y = vector.transfer_read %b[%c0, %c0], %pad {permutation_map = affine_map<(i, j) -> (j, i)>} : memref<5x6xi32>, vector<6x5xi32>
  %z = vector.transfer_read %c[%c0, %c0], %pad : memref<4x5xi32>, vector<4x5xi32>
  %product = vector.contract {
      indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>],
      iterator_types = ["parallel", "parallel", "reduction"]} %x, %y, %z : vector<4x6xi32>, vector<6x5xi32> into vector<4x5xi32>
  %start = vector.load %rows[%c0] : memref<4xi32>, vector<4xi32>
  %row = vector.extract %y[2] : vector<5xi32> from vector<6x5xi32>
  %outer = vector.outerproduct %start, %row, %product : vector<4xi32>, vector<5xi32>
  vector.transfer_write %outer, %c[%c0, %c0] : vector<4x5xi32>, memref<4x5xi32>
  %totals = vector.multi_reduction <add>, %outer, %start [1] : vector<4x5xi32> to vector<4xi32>
  vector.store %totals, %rows[%c0] : memref<4xi32>, vector<4xi32>
  return
}

// RUN: %{check} rearranging
func.func @rearranging(%data: memref<64xi32>, %flag: i1) {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %c32 = arith.constant 32 : index
  %places = arith.constant dense<[9, 1, 30, 4]> : vector<4xi32>
  %mask = vector.constant_mask [3] : vector<4xi1>
  %v = vector.load %data[%c0] : memref<64xi32>, vector<8xi32>
  %even, %odd = vector.deinterleave %v : vector<8xi32> -> vector<4xi32>
  %picked = vector.gather %data[%c16][%places], %mask, %odd : memref<64xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  %mixed = vector.shuffle %even, %picked [7, 0, 4, 2] : vector<4xi32>, vector<4xi32>
  %chosen = scf.if %flag -> vector<4xi32> {
    scf.yield %mixed : vector<4xi32>
  } else {
    %step = vector.step : vector<4xindex>
    %numbers = arith.index_cast %step : vector<4xindex> to vector<4xi32>
    %sum = arith.addi %numbers, %mixed : vector<4xi32>
    scf.yield %sum : vector<4xi32>
  }
  %zipped = vector.interleave %chosen, %odd : vector<4xi32> -> vector<8xi32>
  %grid = vector.shape_cast %zipped : vector<8xi32> to vector<2x4xi32>
  %turned = vector.transpose %grid, [1, 0] : vector<2x4xi32> to vector<4x2xi32>
  %flat = vector.shape_cast %turned : vector<4x2xi32> to vector<8xi32>
  %middle = vector.extract_strided_slice %flat {offsets = [3], sizes = [4], strides = [1]} : vector<8xi32> to vector<4xi32>
  %patched = vector.insert_strided_slice %middle, %v {offsets = [1], strides = [1]} : vector<4xi32> into vector<8xi32>
  %one = vector.extract %flat[7] : i32 from vector<8xi32>
  %final = vector.insert %one, %patched[6] : i32 into vector<8xi32>
  vector.store %final, %data[%c0] : memref<64xi32>, vector<8xi32>
  %same = vector.broadcast %one : i32 to vector<4xi32>
  %values = arith.subi %same, %middle : vector<4xi32>
  vector.scatter %data[%c32][%places], %mask, %values : memref<64xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32>
  return
}
