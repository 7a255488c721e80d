// A separable box filter on bytes.
func.func @box_7x7(%a: memref<245x323xi8>, %o: memref<239x317xi8>) {
  %c0 = arith.constant 0 : i16
  %c1 = arith.constant 6 : i16
  %t = memref.alloc() : memref<245x317xi16>
  affine.for %y = 0 to 245 {
    affine.for %x = 0 to 317 {
      %0 = affine.for %v = 0 to 7 iter_args(%v_acc = %c0) -> (i16) {
        %1 = affine.load %a[%y, %x + %v] : memref<245x323xi8>
        %2 = arith.extui %1 : i8 to i16
        %3 = arith.addi %v_acc, %2 : i16
        affine.yield %3 : i16
      }
      affine.store %0, %t[%y, %x] : memref<245x317xi16>
    }
  }
  affine.for %y = 0 to 239 {
    affine.for %x = 0 to 317 {
      %4 = affine.for %u = 0 to 7 iter_args(%u_acc = %c0) -> (i16) {
        %5 = affine.load %t[%y + %u, %x] : memref<245x317xi16>
        %6 = arith.addi %u_acc, %5 : i16
        affine.yield %6 : i16
      }
      %7 = arith.shrsi %4, %c1 : i16
      %8 = arith.trunci %7 : i16 to i8
      affine.store %8, %o[%y, %x] : memref<239x317xi8>
    }
  }
  memref.dealloc %t : memref<245x317xi16>
  return
}
