// The least and the greatest value of each column.
func.func @column_range(%a: memref<613x157xi16>, %lo: memref<157xi16>, %hi: memref<157xi16>) {
  affine.for %x = 0 to 157 {
    affine.for %y = 0 to 613 {
      %0 = affine.load %a[%y, %x] : memref<613x157xi16>
      %1 = affine.load %lo[%x] : memref<157xi16>
      %2 = arith.minsi %1, %0 : i16
      affine.store %2, %lo[%x] : memref<157xi16>
      %3 = affine.load %hi[%x] : memref<157xi16>
      %4 = arith.maxsi %3, %0 : i16
      affine.store %4, %hi[%x] : memref<157xi16>
    }
  }
  return
}
