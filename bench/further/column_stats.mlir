// The sum and the maximum of each column.
func.func @column_stats(%x: memref<1201x157xf32>, %sum: memref<157xf32>, %most: memref<157xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  %c1 = arith.constant -3.000000e+38 : f32
  affine.for %j = 0 to 157 {
    %0 = affine.for %i = 0 to 1201 iter_args(%i_acc = %c0) -> (f32) {
      %1 = affine.load %x[%i, %j] : memref<1201x157xf32>
      %2 = arith.addf %i_acc, %1 : f32
      affine.yield %2 : f32
    }
    affine.store %0, %sum[%j] : memref<157xf32>
    %3 = affine.for %i = 0 to 1201 iter_args(%i_acc = %c1) -> (f32) {
      %4 = affine.load %x[%i, %j] : memref<1201x157xf32>
      %5 = arith.maxnumf %i_acc, %4 : f32
      affine.yield %5 : f32
    }
    affine.store %3, %most[%j] : memref<157xf32>
  }
  return
}
