// DEFINE: %{import} = sluice-opt %s --import --entry
// DEFINE: %{check} = sluice check %s --sim iss --reorder 1 --fp strict --entry

// RUN: %{import} double_buffered | FileCheck %s --check-prefix=DOUBLE
// RUN: %{check} double_buffered
// DOUBLE: sluice.buffer : memref<2x8x16xf32, 1>
// DOUBLE: sluice.buffer : memref<2xi32, 2>
// DOUBLE: sluice.transfer %arg0[%c0, %c0] strides[%c64, %c1] to %{{.*}} strides[%c16, %c1] sizes[%c8, %c16]
// DOUBLE: sluice.wait
!dram = memref<8x64xf32>
!pair = memref<2x8x16xf32, 1>
func.func @double_buffered(%in: !dram, %out: !dram) {
  %c16 = arith.constant 16 : index
  %c64 = arith.constant 64 : index
  %c128 = arith.constant 128 : index
  %pair = memref.alloc() : !pair
  %tags = memref.alloc() : memref<2x1xi32, 2>
  %done = memref.alloc() : memref<1xf32>
  affine.dma_start %in[0, 0], %pair[0, 0, 0], %tags[0, 0], %c128, %c64, %c16 : !dram, !pair, memref<2x1xi32, 2>
  affine.for %t = 0 to 4 {
    affine.if affine_set<(t) : (2 - t >= 0)>(%t) {
      affine.dma_start %in[0, %t * 16 + 16], %pair[(%t + 1) mod 2, 0, 0], %tags[(%t + 1) mod 2, 0], %c128, %c64, %c16
          : !dram, !pair, memref<2x1xi32, 2>
    }
    affine.dma_wait %tags[%t mod 2, 0], %c128 : memref<2x1xi32, 2>
    affine.for %i = 0 to 8 {
      affine.for %j = 0 to 16 {
        %x = affine.load %pair[%t mod 2, %i, %j] : !pair
        %y = arith.mulf %x, %x : f32
        affine.store %y, %pair[%t mod 2, %i, %j] : !pair
      }
    }
    affine.dma_start %pair[%t mod 2, 0, 0], %out[0, %t * 16], %done[0], %c128, %c64, %c16 : !pair, !dram, memref<1xf32>
    affine.dma_wait %done[0], %c128 : memref<1xf32>
  }
  memref.dealloc %pair : !pair
  return
}

// RUN: %{check} through_views 100 100
func.func @through_views(%in: memref<?xi16>, %out: memref<?xi16>) {
  %c0 = arith.constant 0 : index
  %c32 = arith.constant 32 : index
  %n = memref.dim %in, %c0 : memref<?xi16>
  %line = memref.alloc(%c32) : memref<?xi16, 1>
  %tag = memref.alloca() : memref<i32, 2>
  scf.for %t = %c0 to %n step %c32 {
    %count = affine.min affine_map<(t)[n] -> (32, n - t)>(%t)[%n]
    %part = memref.subview %in[%t] [%count] [1] : memref<?xi16> to memref<?xi16, strided<[1], offset: ?>>
    memref.dma_start %part[%c0], %line[%c0], %count, %tag[] : memref<?xi16, strided<[1], offset: ?>>, memref<?xi16, 1>, memref<i32, 2>
    memref.dma_wait %tag[], %count : memref<i32, 2>
    memref.dma_start %line[%c0], %out[%t], %count, %tag[] : memref<?xi16, 1>, memref<?xi16>, memref<i32, 2>
    memref.dma_wait %tag[], %count : memref<i32, 2>
  }
  return
}

// RUN: not %{check} late_wait 2>&1 | FileCheck %s --check-prefix=LATE
func.func @late_wait(%in: memref<64xf32>, %out: memref<64xf32>) {
  %c64 = arith.constant 64 : index
  %line = memref.alloc() : memref<64xf32, 1>
  %tag = memref.alloc() : memref<1xi32, 2>
  affine.dma_start %in[0], %line[0], %tag[0], %c64 : memref<64xf32>, memref<64xf32, 1>, memref<1xi32, 2>
  affine.for %i = 0 to 64 {
    // LATE: schedule.mlir:{{[0-9]+}}:{{[0-9]+}}: error: this reads data that a transfer in flight writes
    // LATE: schedule.mlir:[[#@LINE-3]]:3: note: the transfer starts here
    %x = affine.load %line[%i] : memref<64xf32, 1>
    affine.store %x, %out[%i] : memref<64xf32>
  }
  affine.dma_wait %tag[0], %c64 : memref<1xi32, 2>
  return
}
