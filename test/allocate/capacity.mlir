// RUN: sluice-opt %s --allocate --scratchpad 4096 --split-input-file --verify-diagnostics

func.func @exactly_full(%x: i8) {
  %a = sluice.buffer : memref<3584xi8, 1>
  affine.store %x, %a[0] : memref<3584xi8, 1>
  return
}

// -----

// expected-error @below {{buffers need 3585 bytes of scratchpad, but 3584 are free}}
func.func @one_byte_over(%x: i8) {
  // expected-note @below {{rows takes 3584 bytes}}
  %a = sluice.buffer "rows" : memref<3584xi8, 1>
  // expected-note @below {{this buffer takes 1 bytes}}
  %b = sluice.buffer : memref<i8, 1>
  affine.store %x, %a[0] : memref<3584xi8, 1>
  affine.store %x, %b[] : memref<i8, 1>
  affine.store %x, %a[0] : memref<3584xi8, 1>
  return
}

// -----

// expected-error @below {{buffers need 4097 slots of tag memory, but 4096 are free}}
func.func @too_many_tags(%t: index) {
  // expected-note @below {{takes 4097 slots}}
  %tags = sluice.buffer : memref<4097xi32, 2>
  sluice.wait %tags[%t] : memref<4097xi32, 2>
  return
}
