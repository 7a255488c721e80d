// The table of edit distances between two strings.
func.func @edit_distance(%s: memref<251xi8>, %t: memref<307xi8>, %d: memref<252x308xi32>) {
  %c0 = arith.constant 1 : i32
  affine.for %i = 0 to 251 {
    affine.for %j = 0 to 307 {
      %0 = affine.load %s[%i] : memref<251xi8>
      %1 = affine.load %t[%j] : memref<307xi8>
      %2 = arith.cmpi ne, %0, %1 : i8
      %3 = arith.extui %2 : i1 to i32
      %4 = affine.load %d[%i, %j] : memref<252x308xi32>
      %5 = arith.addi %4, %3 : i32
      %6 = affine.load %d[%i, %j + 1] : memref<252x308xi32>
      %7 = affine.load %d[%i + 1, %j] : memref<252x308xi32>
      %8 = arith.minsi %6, %7 : i32
      %9 = arith.addi %8, %c0 : i32
      %10 = arith.minsi %5, %9 : i32
      affine.store %10, %d[%i + 1, %j + 1] : memref<252x308xi32>
    }
  }
  return
}
