// The median of each three neighbours of a 16-bit signal.
func.func @median3(%x: memref<200005xi16>, %y: memref<200003xi16>) {
  affine.for %i = 0 to 200003 {
    %0 = affine.load %x[%i] : memref<200005xi16>
    %1 = affine.load %x[%i + 1] : memref<200005xi16>
    %2 = affine.load %x[%i + 2] : memref<200005xi16>
    %3 = arith.minsi %0, %1 : i16
    %4 = arith.maxsi %0, %1 : i16
    %5 = arith.minsi %4, %2 : i16
    %6 = arith.maxsi %3, %5 : i16
    affine.store %6, %y[%i] : memref<200003xi16>
  }
  return
}
