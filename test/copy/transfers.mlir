// RUN: sluice-opt %s --copy --cse --split-input-file --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @last_tile_is_clipped_and_a_written_box_is_not_fetched
// CHECK: %[[IN:.*]] = sluice.buffer "arg0" {{.*}} : memref<98xi32, 1>
// CHECK: %[[OUT:.*]] = sluice.buffer "arg1" {{.*}} : memref<96xi32, 1>
// CHECK: scf.for
// CHECK:   affine.min affine_map<(d0) -> (d0 * 96 + 97, 1001)>
// CHECK:   sluice.transfer %arg0{{.*}} to %[[IN]]
// CHECK-NOT: sluice.transfer
// CHECK:   scf.for
// CHECK:   affine.min affine_map<(d0) -> (d0 * 96 + 95, 999)>
// CHECK:   sluice.transfer %[[OUT]]{{.*}} to %arg1
func.func @last_tile_is_clipped_and_a_written_box_is_not_fetched(%x: memref<1002xi32>, %y: memref<1000xi32>) {
  sluice.region plan {statements = [0], tiles = [{axis = [0], size = 96}], nests = [{statements = [0]}],
                      buffers = [{accesses = [0, 1], depth = 1}, {accesses = [2], depth = 1}]} {
    affine.for %i = 0 to 1000 {
      sluice.statement {
        %next = affine.apply affine_map<(i) -> (i + 2)>(%i)
        %a = memref.load %x[%i] : memref<1002xi32>
        %b = memref.load %x[%next] : memref<1002xi32>
        %sum = arith.addi %a, %b : i32
        memref.store %sum, %y[%i] : memref<1000xi32>
      }
    }
  }
  return
}

// -----

// CHECK-LABEL: @box_with_holes_is_fetched_first
// CHECK: sluice.transfer %arg0
// CHECK: scf.for
// CHECK: sluice.transfer {{.*}} to %arg0
func.func @box_with_holes_is_fetched_first(%y: memref<200xi32>, %v: i32) {
  sluice.region plan {statements = [0], buffers = [{accesses = [0]}], nests = [{statements = [0]}]} {
    affine.for %i = 0 to 100 {
      sluice.statement {
        %even = affine.apply affine_map<(i) -> (i * 2)>(%i)
        memref.store %v, %y[%even] : memref<200xi32>
      }
    }
  }
  return
}

// -----

// CHECK-LABEL: @conditional_store_is_fetched_first
// CHECK: sluice.transfer %arg0
// CHECK: scf.if
// CHECK: sluice.transfer {{.*}} to %arg0
func.func @conditional_store_is_fetched_first(%y: memref<100xi32>, %v: i32, %on: i1) {
  sluice.region plan {statements = [0], buffers = [{accesses = [0]}], nests = [{statements = [0]}]} {
    affine.for %i = 0 to 100 {
      sluice.statement {
        scf.if %on {
          memref.store %v, %y[%i] : memref<100xi32>
        }
      }
    }
  }
  return
}

// -----

// CHECK-LABEL: @buffer_outside_a_tile_loop_is_fetched_once
// CHECK: sluice.buffer "arg0" {{.*}} : memref<4x8xi32, strided<[9, 1]>, 1>
// CHECK: scf.for
// CHECK:   sluice.transfer %arg0
// CHECK:   scf.for
// CHECK-NOT: sluice.transfer
func.func @buffer_outside_a_tile_loop_is_fetched_once(%x: memref<16x8xi32>, %y: memref<16x8xi32, 1>) {
  sluice.region plan {statements = [0], tiles = [{axis = [0], size = 4}, {axis = [1], size = 2}],
                      buffers = [{accesses = [0], depth = 1, padding = [1, 0]}],
                      nests = [{statements = [0]}]} {
    affine.for %i = 0 to 16 {
      affine.for %j = 0 to 8 {
        sluice.statement {
          %v = memref.load %x[%i, %j] : memref<16x8xi32>
          memref.store %v, %y[%i, %j] : memref<16x8xi32, 1>
        }
      }
    }
  }
  return
}

// -----

// CHECK-LABEL: @loop_that_may_not_run_starts_no_transfer
// CHECK: %[[RUNS:.*]] = arith.cmpi sge, %arg2, %c1
// CHECK: scf.if %[[RUNS]]
// CHECK:   sluice.transfer
func.func @loop_that_may_not_run_starts_no_transfer(%y: memref<i32>, %v: i32, %n: index) {
  sluice.region plan {statements = [0], buffers = [{accesses = [0]}], nests = [{statements = [0]}]} {
    affine.for %i = 0 to %n {
      sluice.statement {
        memref.store %v, %y[] : memref<i32>
      }
    }
  }
  return
}
