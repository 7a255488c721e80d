// RUN: sluice-opt %s --allocate --verify --split-input-file --verify-diagnostics

!dram = memref<1048576xf32>
!pair = memref<2x64xf32, 1>
!line = memref<64xf32, strided<[1], offset: ?>, 1>
!tags = memref<2xi32, 2>
func.func @double_buffering_is_legal(%in: !dram) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %pair = sluice.buffer : !pair
  %tags = sluice.buffer : !tags
  sluice.transfer %in[%c0] to %pair[%c0, %c0] sizes [%c64] tag %tags[%c0] : !dram, !pair, !tags
  affine.for %t = 0 to 16384 {
    %now = affine.apply affine_map<(t) -> (t mod 2)>(%t)
    %next = arith.subi %c1, %now : index
    affine.if affine_set<(t) : (16382 - t >= 0)>(%t) {
      %from = affine.apply affine_map<(t) -> (t * 64 + 64)>(%t)
      sluice.transfer %in[%from] to %pair[%next, %c0] sizes [%c64] tag %tags[%next] : !dram, !pair, !tags
    }
    sluice.wait %tags[%now] : !tags
    %line = sluice.slot %pair[%now] : !pair to !line
    %v = sluice.load %line[%c0] stride %c1 length %c64 : !line -> vector<64xf32>
  }
  return
}

// -----

!dram = memref<1048576xf32>
!pair = memref<2x64xf32, 1>
!line = memref<64xf32, strided<[1], offset: ?>, 1>
!tags = memref<2xi32, 2>
func.func @waits_on_the_other_slot(%in: !dram) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %pair = sluice.buffer : !pair
  %tags = sluice.buffer : !tags
  affine.for %t = 0 to 16384 {
    %now = affine.apply affine_map<(t) -> (t mod 2)>(%t)
    %other = arith.subi %c1, %now : index
    // expected-note @below {{the transfer starts here}}
    sluice.transfer %in[%c0] to %pair[%now, %c0] sizes [%c64] tag %tags[%now] : !dram, !pair, !tags
    sluice.wait %tags[%other] : !tags
    %line = sluice.slot %pair[%now] : !pair to !line
    // expected-error @below {{this reads data that a transfer in flight writes}}
    %v = sluice.load %line[%c0] stride %c1 length %c64 : !line -> vector<64xf32>
  }
  return
}

// -----

!dram = memref<1048576xf32>
!line = memref<64xf32, 1>
!tags = memref<1xi32, 2>
func.func @last_write_back_is_not_awaited(%out: !dram) {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %line = sluice.buffer : !line
  %tags = sluice.buffer : !tags
  affine.for %t = 0 to 1048576 step 64 {
    sluice.wait %tags[%c0] : !tags
    // expected-note @below {{the transfer starts here}}
    sluice.transfer %line[%c0] to %out[%t] sizes [%c64] tag %tags[%c0] : !line, !dram, !tags
  }
  // expected-error @below {{returns with a transfer in flight}}
  return
}

// -----

!dram = memref<?xf32>
!line = memref<64xf32, 1>
!tags = memref<1xi32, 2>
func.func @next_trip_of_a_dynamic_loop_overwrites_the_source(%out: !dram, %n: index, %x: f32) {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %line = sluice.buffer : !line
  %tags = sluice.buffer : !tags
  affine.for %t = 0 to %n step 64 {
    affine.for %i = 0 to 64 {
      // expected-error @below {{this writes data that a transfer in flight reads}}
      affine.store %x, %line[%i] : !line
    }
    // expected-note @below {{the transfer starts here}}
    sluice.transfer %line[%c0] to %out[%t] sizes [%c64] tag %tags[%c0] : !line, !dram, !tags
  }
  sluice.wait %tags[%c0] : !tags
  return
}

// -----

!dram = memref<64x64xf32>
!tile = memref<64x16xf32, 1>
!tags = memref<1xi32, 2>
func.func @write_backs_may_interleave_but_not_overlap(%out: !dram) {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %c31 = arith.constant 31 : index
  %c64 = arith.constant 64 : index
  %tile = sluice.buffer : !tile
  %tags = sluice.buffer : !tags
  sluice.transfer %tile[%c0, %c0] to %out[%c0, %c0] sizes [%c64, %c16] tag %tags[%c0] : !tile, !dram, !tags
  // expected-note @below {{the transfer starts here}}
  sluice.transfer %tile[%c0, %c0] to %out[%c0, %c16] sizes [%c64, %c16] tag %tags[%c0] : !tile, !dram, !tags
  // expected-error @below {{this writes data that a transfer in flight writes}}
  sluice.transfer %tile[%c0, %c0] to %out[%c0, %c31] sizes [%c64, %c16] tag %tags[%c0] : !tile, !dram, !tags
  sluice.wait %tags[%c0] : !tags
  return
}

// -----

!dram = memref<64xf32>
!line = memref<64xf32, 1>
!tags = memref<1xi32, 2>
func.func @fetch_overtakes_write_back(%data: !dram) {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %a = sluice.buffer : !line
  %b = sluice.buffer : !line
  %tags = sluice.buffer : !tags
  // expected-note @below {{the transfer starts here}}
  sluice.transfer %a[%c0] to %data[%c0] sizes [%c64] tag %tags[%c0] : !line, !dram, !tags
  // expected-error @below {{this reads data that a transfer in flight writes}}
  sluice.transfer %data[%c0] to %b[%c0] sizes [%c64] tag %tags[%c0] : !dram, !line, !tags
  sluice.wait %tags[%c0] : !tags
  return
}

// -----

!dram = memref<64xf32>
!line = memref<4096xf32, 1>
!tags = memref<1xi32, 2>
func.func @one_element_in_the_middle_of_a_nest(%in: !dram) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %at = arith.constant 2001 : index
  %line = sluice.buffer : !line
  %tags = sluice.buffer : !tags
  // expected-note @below {{the transfer starts here}}
  sluice.transfer %in[%c0] to %line[%at] sizes [%c1] tag %tags[%c0] : !dram, !line, !tags
  affine.for %i = 0 to 64 {
    affine.for %j = 0 to 32 {
      %even = affine.load %line[%i * 64 + %j * 2] : !line
      // expected-error @below {{this reads data that a transfer in flight writes}}
      %odd = affine.load %line[%i * 64 + %j * 2 + 1] : !line
    }
  }
  sluice.wait %tags[%c0] : !tags
  return
}

// -----

!dram = memref<64xf32>
!line = memref<64xf32, 1>
!tags = memref<2xi32, 2>
func.func @what_run_time_decides_is_not_refused(%in: !dram, %flag: i1, %tag: index, %n: index) {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %line = sluice.buffer : !line
  %tags = sluice.buffer : !tags
  sluice.transfer %in[%c0] to %line[%c0] sizes [%c64] tag %tags[%c0] : !dram, !line, !tags
  scf.if %flag {
    sluice.wait %tags[%c0] : !tags
  }
  sluice.transfer %in[%c0] to %line[%c0] sizes [%c64] tag %tags[%c0] : !dram, !line, !tags
  sluice.wait %tags[%tag] : !tags
  sluice.transfer %in[%c0] to %line[%c0] sizes [%n] tag %tags[%c0] : !dram, !line, !tags
  %x = affine.load %line[0] : !line
  return
}

// -----

!dram = memref<?xf32>
!line = memref<64xf32, 1>
!tags = memref<1xi32, 2>
func.func @no_wait_at_all(%in: !dram, %n: index) {
  %c0 = arith.constant 0 : index
  %line = sluice.buffer : !line
  // expected-note @below {{its tag is defined here}}
  %tags = sluice.buffer : !tags
  // expected-error @below {{nothing waits for this transfer}}
  sluice.transfer %in[%c0] to %line[%c0] sizes [%n] tag %tags[%c0] : !dram, !line, !tags
  return
}
