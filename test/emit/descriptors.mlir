// RUN: sluice-emit %s | FileCheck %s --implicit-check-not='{{fence$}}' \
// RUN:   --implicit-check-not='{{sw .*, (8|12|16|20|24|28|32|44)\(a}}'

!dram = memref<64x100xf32>
!buffer = memref<8x100xf32, 1>
!tags = memref<1xi32, 2>
func.func @descriptors(%x: !dram) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c100 = arith.constant 100 : index
  %buffer = sluice.buffer at 0 : !buffer
  %tags = sluice.buffer at 0 : !tags

  // Whole rows are one row.
  // CHECK:      li [[BYTES:[a-z0-9]+]], 1600
  // CHECK:      sw [[BYTES]], 8([[DMA:[a-z0-9]+]])
  // CHECK:      fence{{$}}
  // CHECK:      sw zero, 36([[DMA]])
  sluice.transfer %x[%c0, %c0] to %buffer[%c0, %c0] sizes [%c4, %c100] tag %tags[%c0]
      : !dram, !buffer, !tags

  // The length is in place, and nothing has been loaded or stored.
  // CHECK:      sw zero, 36([[DMA]])
  sluice.transfer %x[%c4, %c0] to %buffer[%c4, %c0] sizes [%c4, %c100] tag %tags[%c0]
      : !dram, !buffer, !tags
  // CHECK:      lw zero, 512([[DMA]])
  sluice.wait %tags[%c0] : !tags

  %value = memref.load %buffer[%c0, %c0] : !buffer
  memref.store %value, %buffer[%c4, %c4] : !buffer
  // CHECK:      fence{{$}}
  // CHECK:      sw zero, 36([[DMA]])
  sluice.transfer %buffer[%c4, %c0] to %x[%c0, %c0] sizes [%c4, %c100] tag %tags[%c0]
      : !buffer, !dram, !tags
  sluice.wait %tags[%c0] : !tags
  return
}
