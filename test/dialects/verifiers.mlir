// RUN: sluice-opt %s --split-input-file --verify-diagnostics

func.func @buffer_is_not_in_dram() {
  // expected-error @below {{must be in memory space 1 (scratchpad) or 2 (tags)}}
  %0 = sluice.buffer : memref<4xf32>
  return
}

// -----

func.func @slot_keeps_the_strides(%slots: memref<2x3x4xf32, strided<[16, 5, 1]>, 1>, %i: index) {
  // expected-error @below {{without its first dimension}}
  %0 = sluice.slot %slots[%i] : memref<2x3x4xf32, strided<[16, 5, 1]>, 1> to memref<3x4xf32, 1>
  return
}

// -----

func.func @transfer_touches_the_scratchpad(%a: memref<4xf32>, %tags: memref<1xi32, 2>, %i: index) {
  // expected-error @below {{needs the scratchpad on one side}}
  sluice.transfer %a[%i] to %a[%i] sizes [%i] tag %tags[%i]
      : memref<4xf32>, memref<4xf32>, memref<1xi32, 2>
  return
}

// -----

func.func @box_above_the_rank_needs_strides(%a: memref<4xf32>, %b: memref<2x2xf32, 1>,
                                            %tags: memref<1xi32, 2>, %i: index) {
  // expected-error @below {{source needs a stride for each of the 2 sizes}}
  sluice.transfer %a[%i] to %b[%i, %i] sizes [%i, %i] tag %tags[%i]
      : memref<4xf32>, memref<2x2xf32, 1>, memref<1xi32, 2>
  return
}

// -----

func.func @lanes_are_a_power_of_two(%v: vector<24xi32>, %n: index) {
  // expected-error @below {{lane count must be a power of two, got 24}}
  %0 = sluice.lanewise "arith.addi"(%v, %v) length %n : (vector<24xi32>, vector<24xi32>) -> vector<24xi32>
  return
}
