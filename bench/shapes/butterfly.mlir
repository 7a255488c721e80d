// One radix-2 stage of a long Walsh-Hadamard transform, in place.
func.func @butterfly(%a: memref<80000xf32>) {
  affine.for %i = 0 to 40000 {
    %0 = affine.load %a[%i] : memref<80000xf32>
    %1 = affine.load %a[%i + 40000] : memref<80000xf32>
    %2 = arith.addf %0, %1 : f32
    affine.store %2, %a[%i] : memref<80000xf32>
    %3 = arith.subf %0, %1 : f32
    affine.store %3, %a[%i + 40000] : memref<80000xf32>
  }
  return
}
