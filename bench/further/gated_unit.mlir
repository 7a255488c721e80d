// Multiplies one half of each row by the tanh of the other.
func.func @gated_unit(%a: memref<149x374xf32>, %o: memref<149x187xf32>) {
  affine.for %y = 0 to 149 {
    affine.for %x = 0 to 187 {
      %0 = affine.load %a[%y, %x] : memref<149x374xf32>
      %1 = affine.load %a[%y, %x + 187] : memref<149x374xf32>
      %2 = math.tanh %1 : f32
      %3 = arith.mulf %0, %2 : f32
      affine.store %3, %o[%y, %x] : memref<149x187xf32>
    }
  }
  return
}
