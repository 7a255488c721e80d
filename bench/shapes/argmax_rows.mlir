// The largest value of each row, and where it is.
func.func @argmax_rows(%a: memref<307x251xf32>, %m: memref<307xf32>, %at: memref<307xi32>) {
  %c0 = arith.constant 0 : i32
  affine.for %y = 0 to 307 {
    %0 = affine.load %a[%y, 0] : memref<307x251xf32>
    affine.store %0, %m[%y] : memref<307xf32>
    affine.store %c0, %at[%y] : memref<307xi32>
    affine.for %x = 1 to 251 {
      %1 = affine.load %a[%y, %x] : memref<307x251xf32>
      %2 = affine.load %m[%y] : memref<307xf32>
      %3 = arith.cmpf ogt, %1, %2 : f32
      %4 = arith.select %3, %1, %2 : f32
      affine.store %4, %m[%y] : memref<307xf32>
      %5 = arith.index_cast %x : index to i32
      %6 = affine.load %at[%y] : memref<307xi32>
      %7 = arith.select %3, %5, %6 : i32
      affine.store %7, %at[%y] : memref<307xi32>
    }
  }
  return
}
