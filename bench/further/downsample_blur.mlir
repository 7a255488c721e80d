// A 3x3 mean at every second pixel of a 16-bit image.
func.func @downsample_blur(%a: memref<347x459xi16>, %o: memref<173x229xi16>) {
  %c0 = arith.constant 0 : i16
  %c1 = arith.constant 3 : i16
  affine.for %y = 0 to 173 {
    affine.for %x = 0 to 229 {
      %0 = affine.for %u = 0 to 3 iter_args(%u_acc = %c0) -> (i16) {
        %1 = affine.for %v = 0 to 3 iter_args(%v_acc = %u_acc) -> (i16) {
          %2 = affine.load %a[%y * 2 + %u, %x * 2 + %v] : memref<347x459xi16>
          %3 = arith.addi %v_acc, %2 : i16
          affine.yield %3 : i16
        }
        affine.yield %1 : i16
      }
      %4 = arith.shrsi %0, %c1 : i16
      affine.store %4, %o[%y, %x] : memref<173x229xi16>
    }
  }
  return
}
