// RUN: sluice-opt %s --entry blocks --import --gather | FileCheck %s --check-prefix=BLOCKS
// RUN: sluice-opt %s --entry small --import --gather | FileCheck %s --check-prefix=WHOLE
// RUN: sluice-opt %s --entry written --import --gather | FileCheck %s --check-prefix=WHOLE
// RUN: sluice-opt %s --entry narrow_columns --import --gather | FileCheck %s --check-prefix=WHOLE
// RUN: sluice check %s --entry blocks --sim iss --reorder 3 --json | FileCheck %s --check-prefix=RUNS
// RUN: sluice check %s --entry blocks --sim iss --scratchpad 2KiB --target %root/examples/targets/xdma.toml
// RUNS: "dma_bytes":13700,"direct_accesses":0

// Two taps share one box, with a column more than the block.
// BLOCKS: memref.alloc() : memref<8x9xi16>
// BLOCKS: memref.load %arg0{{.*}} {sluice.fetch = array<i64: 8, 9>}
// BLOCKS-NOT: load %arg0
func.func @blocks(%frame: memref<300x400xi16>, %at: memref<50x2xi8>, %y: memref<50x8x8xi16>) {
  %c1 = arith.constant 1 : index
  affine.for %b = 0 to 50 {
    %0 = affine.load %at[%b, 0] : memref<50x2xi8>
    %1 = affine.load %at[%b, 1] : memref<50x2xi8>
    %top = arith.index_castui %0 : i8 to index
    %left = arith.index_castui %1 : i8 to index
    affine.for %i = 0 to 8 {
      affine.for %j = 0 to 8 {
        %row = arith.addi %top, %i : index
        %column = arith.addi %left, %j : index
        %next = arith.addi %column, %c1 : index
        %2 = memref.load %frame[%row, %column] : memref<300x400xi16>
        %3 = memref.load %frame[%row, %next] : memref<300x400xi16>
        %4 = arith.subi %2, %3 : i16
        affine.store %4, %y[%b, %i, %j] : memref<50x8x8xi16>
      }
    }
  }
  return
}

// WHOLE-NOT: sluice.fetch
func.func @small(%table: memref<256xf32>, %at: memref<5000xi8>, %y: memref<5000xf32>) {
  affine.for %i = 0 to 5000 {
    %0 = affine.load %at[%i] : memref<5000xi8>
    %1 = arith.index_castui %0 : i8 to index
    %2 = memref.load %table[%1] : memref<256xf32>
    affine.store %2, %y[%i] : memref<5000xf32>
  }
  return
}

func.func @written(%table: memref<65536xf32>, %at: memref<100xi16>) {
  affine.for %i = 0 to 100 {
    %0 = affine.load %at[%i] : memref<100xi16>
    %1 = arith.index_castui %0 : i16 to index
    %2 = memref.load %table[%1] : memref<65536xf32>
    affine.store %2, %table[%i] : memref<65536xf32>
  }
  return
}

// Half of the channels of the image fit, which moves less than a fetch for each pixel would.
func.func @narrow_columns(%image: memref<48x48x16xf32>, %at: memref<9000x2xi8>, %y: memref<9000x16xf32>) {
  affine.for %i = 0 to 9000 {
    affine.for %c = 0 to 16 {
      %0 = affine.load %at[%i, 0] : memref<9000x2xi8>
      %1 = affine.load %at[%i, 1] : memref<9000x2xi8>
      %row = arith.index_castui %0 : i8 to index
      %column = arith.index_castui %1 : i8 to index
      %2 = memref.load %image[%row, %column, %c] : memref<48x48x16xf32>
      affine.store %2, %y[%i, %c] : memref<9000x16xf32>
    }
  }
  return
}
