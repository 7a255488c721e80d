// The largest byte of a volume.
func.func @global_max(%a: memref<61x53x47xi8>, %o: memref<1xi8>) {
  %c0 = arith.constant -128 : i8
  %0 = affine.for %z = 0 to 61 iter_args(%z_acc = %c0) -> (i8) {
    %1 = affine.for %y = 0 to 53 iter_args(%y_acc = %z_acc) -> (i8) {
      %2 = affine.for %x = 0 to 47 iter_args(%x_acc = %y_acc) -> (i8) {
        %3 = affine.load %a[%z, %y, %x] : memref<61x53x47xi8>
        %4 = arith.maxsi %x_acc, %3 : i8
        affine.yield %4 : i8
      }
      affine.yield %2 : i8
    }
    affine.yield %1 : i8
  }
  affine.store %0, %o[0] : memref<1xi8>
  return
}
