// c += a * b. The three matrices take 296 KiB; the scratchpad holds 128.
func.func @matmul(%a: memref<128x192xf32>, %b: memref<192x160xf32>, %c: memref<128x160xf32>) {
  affine.for %i = 0 to 128 {
    affine.for %j = 0 to 160 {
      affine.for %k = 0 to 192 {
        %x = affine.load %a[%i, %k] : memref<128x192xf32>
        %y = affine.load %b[%k, %j] : memref<192x160xf32>
        %old = affine.load %c[%i, %j] : memref<128x160xf32>
        %product = arith.mulf %x, %y : f32
        %new = arith.addf %old, %product : f32
        affine.store %new, %c[%i, %j] : memref<128x160xf32>
      }
    }
  }
  return
}
