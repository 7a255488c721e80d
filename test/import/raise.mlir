// DEFINE: %{import} = sluice-opt %s --import --mlir-print-local-scope --entry
// DEFINE: %{check} = sluice check %s --sim iss --fp strict --entry

// RUN: %{import} counters_in_i32 | FileCheck %s --check-prefix=I32
// RUN: %{check} counters_in_i32 37x16 _ 37
// I32: i32 {sluice.limit = 134217728 : i64}
// I32: affine.for %[[I:.*]] = 1 to affine_map<()[s0] -> (s0 - 1)>
// I32: affine.for %[[J:.*]] = 0 to 16
// I32: affine.load %arg0[%[[I]] - 1, %[[J]]]
// I32: affine.store %{{.*}}, %arg1[%[[I]] * 16 + %[[J]]]
func.func @counters_in_i32(%in: memref<?x16xf32>, %out: memref<592xf32>, %n: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c4 = arith.constant 4 : i32
  %c16 = arith.constant 16 : i32
  %end = arith.subi %n, %c1 : i32
  scf.for %i = %c1 to %end step %c1 : i32 {
    scf.for %j = %c0 to %c16 step %c1 : i32 {
      %above = arith.subi %i, %c1 : i32
      %r = arith.index_cast %above : i32 to index
      %c = arith.index_cast %j : i32 to index
      %x = memref.load %in[%r, %c] : memref<?x16xf32>
      %row = arith.shli %i, %c4 : i32
      %flat = arith.addi %row, %j : i32
      %at = arith.index_cast %flat : i32 to index
      memref.store %x, %out[%at] : memref<592xf32>
    }
  }
  return
}

// RUN: %{import} wrapping_is_kept | FileCheck %s --check-prefix=WRAP
// RUN: %{check} wrapping_is_kept
// WRAP: memref.load
// WRAP: memref.load
func.func @wrapping_is_kept(%table: memref<256xi32>, %out: memref<300xi32>) {
  %c7 = arith.constant 7 : i8
  %c3 = arith.constant 3 : i32
  %c100 = arith.constant 100 : i32
  affine.for %i = 0 to 300 {
    %byte = arith.index_cast %i : index to i8
    %wraps = arith.muli %byte, %c7 : i8
    %at = arith.index_castui %wraps : i8 to index
    %x = memref.load %table[%at] : memref<256xi32>
    // This division rounds toward zero, and an affine one down.
    %word = arith.index_cast %i : index to i32
    %signed = arith.subi %word, %c100 : i32
    %third = arith.divsi %signed, %c3 : i32
    %shifted = arith.addi %third, %c100 : i32
    %other = arith.index_cast %shifted : i32 to index
    %y = memref.load %table[%other] : memref<256xi32>
    %sum = arith.addi %x, %y : i32
    affine.store %sum, %out[%i] : memref<300xi32>
  }
  return
}

// RUN: %{import} tiles_and_guards | FileCheck %s --check-prefix=TILE
// RUN: %{check} tiles_and_guards
// TILE: affine.for %[[T:.*]] = 0 to 100 step 32
// TILE: affine.for {{.*}} to min affine_map<(d0) -> (100, d0 + 32)>(%[[T]])
// TILE: affine.if
// TILE-NOT: {{scf\.|memref\.}}
func.func @tiles_and_guards(%data: memref<100xi32>, %out: memref<100xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  %c99 = arith.constant 99 : index
  %c100 = arith.constant 100 : index
  scf.for %t = %c0 to %c100 step %c32 {
    %left = arith.subi %c100, %t : index
    %size = arith.minsi %c32, %left : index
    %end = arith.addi %t, %size : index
    scf.for %i = %t to %end step %c1 {
      %first = arith.cmpi ult, %i, %c1 : index
      %last = arith.cmpi sge, %i, %c99 : index
      %edge = arith.ori %first, %last : i1
      %x = scf.if %edge -> i32 {
        %zero = arith.constant 0 : i32
        scf.yield %zero : i32
      } else {
        %next = arith.addi %i, %c1 : index
        %y = memref.load %data[%next] : memref<100xi32>
        scf.yield %y : i32
      }
      memref.store %x, %out[%i] : memref<100xi32>
    }
  }
  return
}

// RUN: %{import} index_has_64_bits | FileCheck %s --check-prefix=WIDE
// RUN: %{check} index_has_64_bits
// WIDE: arith.muli {{.*}} : i64
func.func @index_has_64_bits(%table: memref<101xi32>, %out: memref<64xi32>, %seeds: memref<64xindex>) -> index {
  %big = arith.constant 6364136223846793005 : index
  %c33 = arith.constant 33 : index
  %c1 = arith.constant 1 : index
  %hash = affine.for %i = 0 to 64 iter_args(%h = %c1) -> index {
    %x = affine.load %table[(%i * 1000000007) mod 101] : memref<101xi32>
    %seed = affine.load %seeds[%i] : memref<64xindex>
    %product = arith.muli %h, %big : index
    %next = arith.xori %product, %seed : index
    %high = arith.shrui %next, %c33 : index
    %word = arith.index_cast %high : index to i32
    %below = arith.subi %i, %c33 : index
    %huge = arith.divui %below, %big : index
    %small = arith.index_cast %huge : index to i32
    %y = arith.addi %x, %word : i32
    %z = arith.addi %y, %small : i32
    affine.store %z, %out[%i] : memref<64xi32>
    affine.store %next, %seeds[%i] : memref<64xindex>
    affine.yield %next : index
  }
  return %hash : index
}

// RUN: %{import} product_of_sizes | FileCheck %s --check-prefix=FLAT
// RUN: %{check} product_of_sizes 91 7 13
// FLAT: affine.for
// FLAT: affine.store
func.func @product_of_sizes(%data: memref<?xi32>, %rows: index, %columns: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %count = arith.muli %rows, %columns : index
  scf.for %i = %c0 to %count step %c1 {
    %x = arith.index_cast %i : index to i32
    memref.store %x, %data[%i] : memref<?xi32>
  }
  return
}

// RUN: %{import} compared_argument | FileCheck %s --check-prefix=FLAG
// RUN: %{check} compared_argument _ -2147483648
// RUN: %{check} compared_argument _ 2147483647
// FLAG-NOT: sluice.limit
// FLAG: affine.if
func.func @compared_argument(%data: memref<40xi32>, %gain: i32) {
  %c5 = arith.constant 5 : i32
  %on = arith.cmpi sgt, %gain, %c5 : i32
  scf.if %on {
    affine.for %i = 0 to 40 {
      affine.store %gain, %data[%i] : memref<40xi32>
    }
  }
  return
}

// RUN: %{import} short_loops | FileCheck %s --check-prefix=SHORT
// SHORT-NOT: .for
// SHORT: affine.store %arg1, %arg0[3]
// SHORT-NEXT: return %arg1
func.func @short_loops(%data: memref<4xi32>, %x: i32, %n: index) -> i32 {
  affine.for %i = 3 to 9 step 8 {
    affine.store %x, %data[%i] : memref<4xi32>
  }
  %kept = affine.for %i = %n to affine_map<()[n] -> (n - 2)>()[%n] iter_args(%a = %x) -> i32 {
    %y = affine.load %data[%i] : memref<4xi32>
    affine.yield %y : i32
  }
  return %kept : i32
}

// RUN: %{import} parallel_loops | FileCheck %s --check-prefix=PARALLEL
// RUN: %{check} parallel_loops
// PARALLEL-COUNT-5: affine.for
func.func @parallel_loops(%data: memref<12x20xi32>) -> (i32, i32, i32) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c12 = arith.constant 12 : index
  %one = arith.constant 1 : i32
  %r:2 = affine.parallel (%i, %j) = (0, 1) to (12, 20) step (1, 3) reduce ("addi", "ori") -> (i32, i32) {
    %x = affine.load %data[%i, %j] : memref<12x20xi32>
    affine.yield %x, %x : i32, i32
  }
  %s = scf.parallel (%i) = (%c0) to (%c12) step (%c2) init (%one) -> i32 {
    %x = memref.load %data[%i, %i] : memref<12x20xi32>
    scf.reduce(%x : i32) {
    ^bb0(%a: i32, %b: i32):
      %c = arith.xori %a, %b : i32
      scf.reduce.return %c : i32
    }
  }
  scf.forall (%i, %j) in (12, 2) {
    %old = memref.atomic_rmw addi %s, %data[%i, %c0] : (i32, memref<12x20xi32>) -> i32
  }
  return %r#0, %r#1, %s : i32, i32, i32
}

// RUN: %{import} branches | FileCheck %s --check-prefix=BRANCH
// RUN: %{check} branches
// BRANCH: scf.while
// BRANCH-NOT: {{ cf\.|index_switch}}
func.func @branches(%data: memref<50xi32>) -> i32 {
  %c0 = index.constant 0
  %c1 = index.constant 1
  %c50 = index.constant 50
  %c15 = arith.constant 15 : i32
  cf.br ^test(%c0, %c15 : index, i32)
^test(%i: index, %sum: i32):
  %more = index.cmp slt(%i, %c50)
  cf.cond_br %more, ^body, ^done(%sum : i32)
^body:
  %x = memref.load %data[%i] : memref<50xi32>
  %low = arith.andi %x, %c15 : i32
  %next = index.add %i, %c1
  cf.switch %low : i32, [default: ^add, 3: ^done(%x : i32), 5: ^test(%next, %sum : index, i32)]
^add:
  %total = arith.addi %sum, %x : i32
  memref.store %total, %data[%i] : memref<50xi32>
  cf.br ^test(%next, %total : index, i32)
^done(%result: i32):
  return %result : i32
}

// RUN: %{import} call_in_a_loop | FileCheck %s --check-prefix=CALL
// RUN: %{check} call_in_a_loop
// CALL-NOT: @prefix
// CALL: affine.for %[[I:.*]] = 0 to 9
// CALL: affine.for %[[J:.*]] = 0 to affine_map<(d0) -> (d0)>(%[[I]])
// CALL: affine.load %arg0[%[[I]], %[[J]]]
func.func private @prefix(%data: memref<9x9xi32>, %row: index) -> i32 {
  %zero = arith.constant 0 : i32
  %sum = affine.for %j = 0 to %row iter_args(%a = %zero) -> i32 {
    %x = affine.load %data[symbol(%row), %j] : memref<9x9xi32>
    %b = arith.addi %a, %x : i32
    affine.yield %b : i32
  }
  return %sum : i32
}
func.func @call_in_a_loop(%data: memref<9x9xi32>) {
  affine.for %i = 0 to 9 {
    %sum = func.call @prefix(%data, %i) : (memref<9x9xi32>, index) -> i32
    affine.store %sum, %data[%i, %i] : memref<9x9xi32>
  }
  return
}

// A variable that each iteration starts afresh moves into the loop; one that carries over stays.
// RUN: %{import} local_variables | FileCheck %s --check-prefix=CELL
// RUN: %{check} local_variables
// CELL-COUNT-2: memref.alloca
// CELL-NOT: memref.alloca
// CELL: affine.for
// CELL-NEXT: memref.alloca
// CELL-NOT: memref.alloca
func.func @local_variables(%data: memref<20x30xi32>, %out: memref<20xi32>) -> i32 {
  %zero = arith.constant 0 : i32
  %sum = memref.alloca() : memref<i32>
  %previous = memref.alloca() : memref<i32>
  %last = memref.alloca() : memref<i32>
  affine.store %zero, %previous[] : memref<i32>
  affine.for %i = 0 to 20 {
    affine.store %zero, %sum[] : memref<i32>
    affine.for %j = 0 to 30 {
      %x = affine.load %data[%i, %j] : memref<20x30xi32>
      %old = affine.load %sum[] : memref<i32>
      %new = arith.addi %old, %x : i32
      affine.store %new, %sum[] : memref<i32>
    }
    %total = affine.load %sum[] : memref<i32>
    %before = affine.load %previous[] : memref<i32>
    affine.store %before, %out[%i] : memref<20xi32>
    affine.store %total, %previous[] : memref<i32>
    affine.store %total, %last[] : memref<i32>
  }
  %result = affine.load %last[] : memref<i32>
  return %result : i32
}
