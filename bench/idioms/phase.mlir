// The angle of each complex sample.
func.func @phase(%a: memref<8000x2xf32>, %y: memref<8000xf32>) {
  affine.for %i1 = 0 to 8000 {
    %v2 = affine.load %a[%i1, 1] : memref<8000x2xf32>
    %v3 = affine.load %a[%i1, 0] : memref<8000x2xf32>
    %v4 = math.atan2 %v2, %v3 : f32
    affine.store %v4, %y[%i1] : memref<8000xf32>
  }
  return
}
