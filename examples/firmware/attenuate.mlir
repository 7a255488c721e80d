// Halves a block of any length, and returns the largest sample that it was given.
func.func @attenuate(%x: memref<?xi16>, %y: memref<?xi16>) -> i16 {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i16
  %least = arith.constant -32768 : i16
  %length = memref.dim %x, %c0 : memref<?xi16>
  %peak = affine.for %i = 0 to %length iter_args(%largest = %least) -> i16 {
    %sample = affine.load %x[%i] : memref<?xi16>
    %half = arith.shrsi %sample, %one : i16
    affine.store %half, %y[%i] : memref<?xi16>
    %next = arith.maxsi %largest, %sample : i16
    affine.yield %next : i16
  }
  return %peak : i16
}
