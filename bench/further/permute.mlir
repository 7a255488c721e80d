// Channels last to channels first, in 16 bits.
func.func @permute(%src: memref<83x89x37xi16>, %dst: memref<37x83x89xi16>) {
  affine.for %y = 0 to 83 {
    affine.for %x = 0 to 89 {
      affine.for %ch = 0 to 37 {
        %0 = affine.load %src[%y, %x, %ch] : memref<83x89x37xi16>
        affine.store %0, %dst[%ch, %y, %x] : memref<37x83x89xi16>
      }
    }
  }
  return
}
