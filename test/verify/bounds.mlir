// RUN: sluice-opt %s --verify --scratchpad 4096 --split-input-file --verify-diagnostics

!dram = memref<1000000x100xi8>
!tile = memref<7x100xi8, 1>
!tags = memref<1xi32, 2>
// expected-note @below {{the array is defined here}}
func.func @last_tile_is_not_clipped(%in: !dram) {
  %c0 = arith.constant 0 : index
  %c7 = arith.constant 7 : index
  %c100 = arith.constant 100 : index
  %tile = sluice.buffer : !tile
  %tags = sluice.buffer : !tags
  affine.for %t = 0 to 1000000 step 7 {
    %rows = affine.min affine_map<(t) -> (7, 1000000 - t)>(%t)
    sluice.transfer %in[%t, %c0] to %tile[%c0, %c0] sizes [%rows, %c100] tag %tags[%c0] : !dram, !tile, !tags
    sluice.wait %tags[%c0] : !tags
    // expected-error @below {{out of bounds: subscript 0 reaches 1000005}}
    sluice.transfer %in[%t, %c0] to %tile[%c0, %c0] sizes [%c7, %c100] tag %tags[%c0] : !dram, !tile, !tags
    sluice.wait %tags[%c0] : !tags
  }
  return
}

// -----

func.func @vector_tail_is_one_too_long() {
  %c1 = arith.constant 1 : index
  // expected-note @below {{the array is defined here}}
  %line = sluice.buffer : memref<100xf32, 1>
  affine.for %i = 0 to 100 step 16 {
    %right = affine.min affine_map<(i) -> (16, 100 - i)>(%i)
    %a = sluice.load %line[%i] stride %c1 length %right : memref<100xf32, 1> -> vector<16xf32>
    %long = affine.min affine_map<(i) -> (16, 101 - i)>(%i)
    // expected-error @below {{out of bounds: this reaches element 100}}
    %b = sluice.load %line[%i] stride %c1 length %long : memref<100xf32, 1> -> vector<16xf32>
  }
  return
}

// -----

func.func @tag_past_its_buffer() {
  // expected-note @below {{the array is defined here}}
  %tags = sluice.buffer : memref<2xi32, 2>
  affine.for %t = 0 to 3 {
    // expected-error @below {{out of bounds: subscript 0 reaches 2}}
    sluice.wait %tags[%t] : memref<2xi32, 2>
  }
  return
}

// -----

!dram = memref<64xf32>
!line = memref<64xf32, 1>
!tags = memref<1xi32, 2>
func.func @negative_size(%in: !dram) {
  %c0 = arith.constant 0 : index
  %far = arith.constant 999 : index
  %size = arith.constant -1 : index
  %line = sluice.buffer : !line
  %tags = sluice.buffer : !tags
  sluice.transfer %in[%far] to %line[%far] sizes [%c0] tag %tags[%c0] : !dram, !line, !tags
  // expected-error @below {{a size of this transfer is -1}}
  sluice.transfer %in[%c0] to %line[%c0] sizes [%size] tag %tags[%c0] : !dram, !line, !tags
  sluice.wait %tags[%c0] : !tags
  return
}

// -----

!dram = memref<64xf32>
!line = memref<64xf32, 1>
!tags = memref<1xi32, 2>
func.func @buffers_that_share_storage(%in: !dram) {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %a = sluice.buffer at 0 : !line
  %b = sluice.buffer at 252 : !line
  %tags = sluice.buffer at 0 : !tags
  // expected-note @below {{the transfer starts here}}
  sluice.transfer %in[%c0] to %a[%c0] sizes [%c64] tag %tags[%c0] : !dram, !line, !tags
  %clear = affine.load %b[1] : !line
  // expected-error @below {{this reads data that a transfer in flight writes}}
  %shared = affine.load %b[0] : !line
  sluice.wait %tags[%c0] : !tags
  return
}

// -----

func.func @past_the_scratchpad() {
  %fits = sluice.buffer at 3328 : memref<64xf32, 1>
  // expected-error @below {{takes 256 bytes from 3332 on, but there are 3584}}
  %over = sluice.buffer at 3332 : memref<64xf32, 1>
  return
}

// -----

func.func @past_the_tags() {
  // expected-error @below {{takes 2 tags from 4095 on, but there are 4096}}
  %over = sluice.buffer at 4095 : memref<2xi32, 2>
  return
}
