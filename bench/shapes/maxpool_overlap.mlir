// 3x3 max pooling with stride 2 on planes of bytes.
func.func @maxpool_overlap(%a: memref<23x111x111xi8>, %o: memref<23x55x55xi8>) {
  %c0 = arith.constant -128 : i8
  affine.for %m = 0 to 23 {
    affine.for %y = 0 to 55 {
      affine.for %x = 0 to 55 {
        %0 = affine.for %u = 0 to 3 iter_args(%u_acc = %c0) -> (i8) {
          %1 = affine.for %v = 0 to 3 iter_args(%v_acc = %u_acc) -> (i8) {
            %2 = affine.load %a[%m, %y * 2 + %u, %x * 2 + %v] : memref<23x111x111xi8>
            %3 = arith.maxsi %v_acc, %2 : i8
            affine.yield %3 : i8
          }
          affine.yield %1 : i8
        }
        affine.store %0, %o[%m, %y, %x] : memref<23x55x55xi8>
      }
    }
  }
  return
}
