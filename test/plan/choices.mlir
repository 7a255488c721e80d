// RUN: sluice-opt %s --model --plan --split-input-file -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=error: --implicit-check-not='accessed in DRAM'

// An ordered sum is vectorized across its outer loop, and its cell needs no buffer.
// CHECK: remark: plan: tiles of {{[0-9]+}} along line [[#@LINE + 6]]
// CHECK-NOT: temporary [
// CHECK-SAME: bytes of buffers
// CHECK: remark: plan: statements 0, 1, 2, {{[0-9]+}} lanes along line [[#@LINE + 3]]
func.func @ordered_sum(%x: memref<90031xf32>, %y: memref<90000xf32>) {
  %zero = arith.constant 0.0 : f32
  affine.for %i = 0 to 90000 {
    %sum = affine.for %t = 0 to 32 iter_args(%s = %zero) -> f32 {
      %v = affine.load %x[%i + %t] : memref<90031xf32>
      %next = arith.addf %s, %v : f32
      affine.yield %next : f32
    }
    affine.store %sum, %y[%i] : memref<90000xf32>
  }
  return
}

// -----

// CHECK: remark: plan: statements 1, {{[0-9]+}} lanes reduce line [[#@LINE + 3]]
func.func @integer_sum(%x: memref<4096xi32>) -> i32 {
  %zero = arith.constant 0 : i32
  %sum = affine.for %i = 0 to 4096 iter_args(%s = %zero) -> i32 {
    %v = affine.load %x[%i] : memref<4096xi32>
    %next = arith.addi %s, %v : i32
    affine.yield %next : i32
  }
  return %sum : i32
}

// -----

// CHECK: remark: these loops run on the scalar core: {{.*}} may depend on one another
func.func @float_sum_keeps_its_order(%x: memref<4096xf32>) -> f32 {
  %zero = arith.constant 0.0 : f32
  %sum = affine.for %i = 0 to 4096 iter_args(%s = %zero) -> f32 {
    %v = affine.load %x[%i] : memref<4096xf32>
    %next = arith.addf %s, %v : f32
    affine.yield %next : f32
  }
  return %sum : f32
}

// -----

// CHECK: remark: plan: statements 0, along diagonals from line [[#@LINE + 2]], {{[0-9]+}} lanes
func.func @both_loops_carry(%a: memref<129x129xi32>) {
  affine.for %i = 1 to 129 {
    affine.for %j = 1 to 129 {
      %up = affine.load %a[%i - 1, %j] : memref<129x129xi32>
      %left = affine.load %a[%i, %j - 1] : memref<129x129xi32>
      %sum = arith.addi %up, %left : i32
      affine.store %sum, %a[%i, %j] : memref<129x129xi32>
    }
  }
  return
}

// -----

// Producer and consumer share tiles, so the temporary never reaches DRAM.
// CHECK-NOT: in DRAM
// CHECK: remark: plan: statements 0, 1, {{[0-9]+}} lanes
func.func @fusion(%x: memref<100000xi32>, %y: memref<100000xi32>) {
  %t = memref.alloc() : memref<100000xi32>
  affine.for %i = 0 to 100000 {
    %v = affine.load %x[%i] : memref<100000xi32>
    %twice = arith.addi %v, %v : i32
    affine.store %twice, %t[%i] : memref<100000xi32>
  }
  affine.for %i = 0 to 100000 {
    %v = affine.load %t[%i] : memref<100000xi32>
    affine.store %v, %y[%i] : memref<100000xi32>
  }
  return
}

// -----

// CHECK: remark: plan: {{.*}} arg0 [{{[0-9]+}}x{{[0-9]+}}]{{.*}} arg1 [{{[0-9]+}}x{{[0-9]+}}]
func.func @flat_arrays_get_rows(%a: memref<120000xi32>, %b: memref<120000xi32>) {
  affine.for %i = 0 to 300 {
    affine.for %j = 0 to 400 {
      %v = affine.load %a[%i * 400 + %j] : memref<120000xi32>
      affine.store %v, %b[%j * 300 + %i] : memref<120000xi32>
    }
  }
  return
}

// -----

// CHECK: remark: arg1 is accessed in DRAM directly: this subscript is not affine
func.func @large_table(%keys: memref<64xi32>, %table: memref<100000xi32>) {
  affine.for %i = 0 to 64 {
    %key = affine.load %keys[%i] : memref<64xi32>
    %at = arith.index_cast %key : i32 to index
    %v = memref.load %table[%at] : memref<100000xi32>
    affine.store %v, %keys[%i] : memref<64xi32>
  }
  return
}

// -----

// CHECK: remark: plan: statements 0, 32 lanes along line [[#@LINE + 2]]
func.func @lanes_stop_at_the_distance_of_a_recurrence(%y: memref<9000xi32>) {
  affine.for %i = 63 to 9000 {
    %echo = affine.load %y[%i - 63] : memref<9000xi32>
    %own = affine.load %y[%i] : memref<9000xi32>
    %sum = arith.addi %own, %echo : i32
    affine.store %sum, %y[%i] : memref<9000xi32>
  }
  return
}

// -----

// Lanes are combined once, not once a row.
// CHECK: remark: plan: statements 1, lanes kept apart along line [[#@LINE + 3]], {{[0-9]+}} lanes reduce
func.func @sum_of_short_rows(%x: memref<900x23xi32>) -> i32 {
  %zero = arith.constant 0 : i32
  %total = affine.for %i = 0 to 900 iter_args(%outer = %zero) -> i32 {
    %sum = affine.for %j = 0 to 23 iter_args(%s = %outer) -> i32 {
      %v = affine.load %x[%i, %j] : memref<900x23xi32>
      %next = arith.addi %s, %v : i32
      affine.yield %next : i32
    }
    affine.yield %sum : i32
  }
  return %total : i32
}

// -----

// A clamped subscript stays near its loop, so an array that does not fit is still tiled.
// CHECK: remark: plan: tiles of {{[0-9]+}} along line [[#@LINE + 2]]
func.func @clamped(%x: memref<90000xf32>, %y: memref<90000xf32>) {
  affine.for %i = 0 to 90000 {
    %before = affine.max affine_map<(i) -> (i - 3, 0)>(%i)
    %v = memref.load %x[%before] : memref<90000xf32>
    affine.store %v, %y[%i] : memref<90000xf32>
  }
  return
}
