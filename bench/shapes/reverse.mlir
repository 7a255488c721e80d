// Reverses a signal in place.
func.func @reverse(%a: memref<90002xf32>) {
  affine.for %i = 0 to 45001 {
    %0 = affine.load %a[%i] : memref<90002xf32>
    %1 = affine.load %a[-%i + 90001] : memref<90002xf32>
    affine.store %1, %a[%i] : memref<90002xf32>
    affine.store %0, %a[-%i + 90001] : memref<90002xf32>
  }
  return
}
