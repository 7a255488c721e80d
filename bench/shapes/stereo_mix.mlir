// Mixes six interleaved channels down to two.
func.func @stereo_mix(%x: memref<20011x6xi16>, %g: memref<2x6xi16>, %y: memref<20011x2xi16>) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 15 : i32
  affine.for %i = 0 to 20011 {
    affine.for %o = 0 to 2 {
      %0 = affine.for %c = 0 to 6 iter_args(%c_acc = %c0) -> (i32) {
        %1 = affine.load %x[%i, %c] : memref<20011x6xi16>
        %2 = arith.extsi %1 : i16 to i32
        %3 = affine.load %g[%o, %c] : memref<2x6xi16>
        %4 = arith.extsi %3 : i16 to i32
        %5 = arith.muli %2, %4 : i32
        %6 = arith.addi %c_acc, %5 : i32
        affine.yield %6 : i32
      }
      %7 = arith.shrsi %0, %c1 : i32
      %8 = arith.trunci %7 : i32 to i16
      affine.store %8, %y[%i, %o] : memref<20011x2xi16>
    }
  }
  return
}
