// A first difference in place.
func.func @preemphasis(%a: memref<100003xf32>) {
  %c0 = arith.constant 9.700000e-01 : f32
  affine.for %i = 0 to 100002 {
    %0 = affine.load %a[%i + 1] : memref<100003xf32>
    %1 = affine.load %a[%i] : memref<100003xf32>
    %2 = arith.mulf %1, %c0 : f32
    %3 = arith.subf %0, %2 : f32
    affine.store %3, %a[%i] : memref<100003xf32>
  }
  return
}
