// A 16-tap Q15 filter for one block of a stream. The last 15 samples stay in a global.
memref.global "private" @history : memref<15xi16> = dense<0>

func.func @filter(%x: memref<256xi16>, %taps: memref<16xi16>, %y: memref<256xi16>) {
  %zero = arith.constant 0 : i32
  %point = arith.constant 15 : i32
  %least = arith.constant -32768 : i32
  %most = arith.constant 32767 : i32
  %history = memref.get_global @history : memref<15xi16>
  %line = memref.alloc() : memref<271xi16>
  affine.for %i = 0 to 15 {
    %sample = affine.load %history[%i] : memref<15xi16>
    affine.store %sample, %line[%i] : memref<271xi16>
  }
  affine.for %i = 0 to 256 {
    %sample = affine.load %x[%i] : memref<256xi16>
    affine.store %sample, %line[%i + 15] : memref<271xi16>
  }
  affine.for %i = 0 to 256 {
    %sum = affine.for %t = 0 to 16 iter_args(%partial = %zero) -> i32 {
      %tap = affine.load %taps[%t] : memref<16xi16>
      %sample = affine.load %line[%i + 15 - %t] : memref<271xi16>
      %wide_tap = arith.extsi %tap : i16 to i32
      %wide_sample = arith.extsi %sample : i16 to i32
      %product = arith.muli %wide_tap, %wide_sample : i32
      %next = arith.addi %partial, %product : i32
      affine.yield %next : i32
    }
    %scaled = arith.shrsi %sum, %point : i32
    %raised = arith.maxsi %scaled, %least : i32
    %clamped = arith.minsi %raised, %most : i32
    %output = arith.trunci %clamped : i32 to i16
    affine.store %output, %y[%i] : memref<256xi16>
  }
  affine.for %i = 0 to 15 {
    %sample = affine.load %line[%i + 256] : memref<271xi16>
    affine.store %sample, %history[%i] : memref<15xi16>
  }
  memref.dealloc %line : memref<271xi16>
  return
}
