// RUN: sluice-opt %s --model --split-input-file | FileCheck %s

// CHECK-LABEL: @carried_value_becomes_a_private_cell
// CHECK: %[[CELL:.*]] = sluice.temporary private 1
// CHECK: affine.for %[[I:.*]] = 0 to 8 {
// CHECK:   memref.store %{{.*}}, %[[CELL]][%[[I]]]
// CHECK:   affine.for %{{.*}} = 0 to 4 {
// CHECK:     %[[OLD:.*]] = memref.load %[[CELL]][%[[I]]]
// CHECK:     %[[NEW:.*]] = arith.addi %[[OLD]]
// CHECK:     memref.store %[[NEW]], %[[CELL]][%[[I]]]
func.func @carried_value_becomes_a_private_cell(%a: memref<8x4xi32>, %sums: memref<8xi32>) {
  %zero = arith.constant 0 : i32
  affine.for %i = 0 to 8 {
    %sum = affine.for %j = 0 to 4 iter_args(%s = %zero) -> i32 {
      %x = affine.load %a[%i, %j] : memref<8x4xi32>
      %next = arith.addi %s, %x : i32
      affine.yield %next : i32
    }
    affine.store %sum, %sums[%i] : memref<8xi32>
  }
  return
}

// -----

// CHECK-LABEL: @nested_sums_share_one_cell
// CHECK: %[[RESULT:.*]] = memref.alloca
// CHECK: sluice.temporary private 0
// CHECK-NOT: sluice.temporary
// CHECK: memref.load %[[RESULT]]
// CHECK-NEXT: return
func.func @nested_sums_share_one_cell(%a: memref<8x4xi32>) -> i32 {
  %zero = arith.constant 0 : i32
  %all = affine.for %i = 0 to 8 iter_args(%outer = %zero) -> i32 {
    %row = affine.for %j = 0 to 4 iter_args(%s = %outer) -> i32 {
      %x = affine.load %a[%i, %j] : memref<8x4xi32>
      %next = arith.addi %s, %x : i32
      affine.yield %next : i32
    }
    affine.yield %row : i32
  }
  return %all : i32
}

// -----

// CHECK-LABEL: @rewritten_temporary_is_private_and_accumulated_one_is_not
// CHECK-DAG: sluice.temporary private 1 : memref<?x4xi32>
// CHECK-DAG: sluice.temporary private 0 : memref<5xi32>
func.func @rewritten_temporary_is_private_and_accumulated_one_is_not(%a: memref<8x4xi32>) {
  %row = memref.alloc() : memref<4xi32>
  %total = memref.alloc() : memref<5xi32>
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to 4 {
      %x = affine.load %a[%i, %j] : memref<8x4xi32>
      affine.store %x, %row[%j] : memref<4xi32>
    }
    affine.for %j = 0 to 4 {
      %x = affine.load %row[3 - %j] : memref<4xi32>
      %old = affine.load %total[%j] : memref<5xi32>
      %new = arith.addi %old, %x : i32
      affine.store %new, %total[%j] : memref<5xi32>
      affine.store %new, %a[%i, %j] : memref<8x4xi32>
    }
  }
  return
}

// -----

// CHECK-LABEL: @else_becomes_disjoint_conditions
// CHECK-COUNT-3: affine.if
// CHECK-NOT: else
func.func @else_becomes_disjoint_conditions(%a: memref<8xi32>, %inside: i32, %outside: i32) {
  affine.for %i = 0 to 8 {
    affine.if affine_set<(i) : (i - 1 >= 0, 6 - i >= 0)>(%i) {
      affine.store %inside, %a[%i] : memref<8xi32>
    } else {
      affine.store %outside, %a[%i] : memref<8xi32>
    }
  }
  return
}

// -----

// CHECK-LABEL: @loop_with_a_bound_that_is_not_linear_stays_inside_its_statement
// CHECK: affine.for
// CHECK-NEXT: sluice.statement
// CHECK: scf.for
func.func @loop_with_a_bound_that_is_not_linear_stays_inside_its_statement(%a: memref<8x3xi32>, %x: i32) {
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to affine_map<(i) -> (i mod 3)>(%i) {
      affine.store %x, %a[%i, %j] : memref<8x3xi32>
    }
  }
  return
}

// -----

// CHECK-LABEL: @loaded_bound_ends_a_region
// CHECK: sluice.region
// CHECK: %[[N:.*]] = memref.load %alloca{{.*}} : memref<index>
// CHECK: sluice.region
// CHECK-NEXT: affine.for %{{.*}} = 0 to %[[N]]
func.func @loaded_bound_ends_a_region(%count: memref<i32>, %a: memref<?xi32>) {
  %word = affine.load %count[] : memref<i32>
  %n = arith.index_cast %word : i32 to index
  affine.for %i = 0 to %n {
    affine.store %word, %a[%i] : memref<?xi32>
  }
  return
}

// -----

// CHECK-LABEL: @stores_that_suit_different_loops_are_split
// CHECK-COUNT-2: sluice.statement
func.func @stores_that_suit_different_loops_are_split(%a: memref<8x8xi32>, %rows: memref<8xi32>, %columns: memref<8xi32>) {
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to 8 {
      %x = affine.load %a[%i, %j] : memref<8x8xi32>
      affine.store %x, %rows[%i] : memref<8xi32>
      affine.store %x, %columns[%j] : memref<8xi32>
    }
  }
  return
}
