// The forward pass of a Viterbi decoder.
func.func @viterbi(%a: memref<48x48xi16>, %e: memref<301x48xi16>, %v: memref<302x48xi16>) {
  %c0 = arith.constant -32768 : i16
  affine.for %s = 0 to 301 {
    affine.for %j = 0 to 48 {
      %0 = affine.for %i = 0 to 48 iter_args(%i_acc = %c0) -> (i16) {
        %1 = affine.load %v[%s, %i] : memref<302x48xi16>
        %2 = affine.load %a[%i, %j] : memref<48x48xi16>
        %3 = arith.addi %1, %2 : i16
        %4 = arith.maxsi %i_acc, %3 : i16
        affine.yield %4 : i16
      }
      %5 = affine.load %e[%s, %j] : memref<301x48xi16>
      %6 = arith.addi %0, %5 : i16
      affine.store %6, %v[%s + 1, %j] : memref<302x48xi16>
    }
  }
  return
}
