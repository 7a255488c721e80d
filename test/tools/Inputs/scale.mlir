// y = x * factor, for any size. Returns the last element of x that it read.
func.func @scale(%x: memref<?x?xf32>, %factor: f32, %y: memref<?x?xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %x, %c0 : memref<?x?xf32>
  %columns = memref.dim %x, %c1 : memref<?x?xf32>
  %last = affine.for %i = 0 to %rows iter_args(%before = %factor) -> f32 {
    %end = affine.for %j = 0 to %columns iter_args(%previous = %before) -> f32 {
      %value = affine.load %x[%i, %j] : memref<?x?xf32>
      %scaled = arith.mulf %value, %factor : f32
      affine.store %scaled, %y[%i, %j] : memref<?x?xf32>
      affine.yield %value : f32
    }
    affine.yield %end : f32
  }
  return %last : f32
}
