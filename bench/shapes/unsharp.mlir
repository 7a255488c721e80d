// A short separable blur subtracted from its image.
func.func @unsharp(%a: memref<253x309xf32>, %o: memref<251x307xf32>) {
  %c0 = arith.constant 1.000000e-01 : f32
  %t = memref.alloc() : memref<253x307xf32>
  %b = memref.alloc() : memref<251x307xf32>
  affine.for %y = 0 to 253 {
    affine.for %x = 0 to 307 {
      %0 = affine.load %a[%y, %x] : memref<253x309xf32>
      %1 = affine.load %a[%y, %x + 1] : memref<253x309xf32>
      %2 = arith.addf %0, %1 : f32
      %3 = affine.load %a[%y, %x + 2] : memref<253x309xf32>
      %4 = arith.addf %2, %3 : f32
      affine.store %4, %t[%y, %x] : memref<253x307xf32>
    }
  }
  affine.for %y = 0 to 251 {
    affine.for %x = 0 to 307 {
      %5 = affine.load %t[%y, %x] : memref<253x307xf32>
      %6 = affine.load %t[%y + 1, %x] : memref<253x307xf32>
      %7 = arith.addf %5, %6 : f32
      %8 = affine.load %t[%y + 2, %x] : memref<253x307xf32>
      %9 = arith.addf %7, %8 : f32
      affine.store %9, %b[%y, %x] : memref<251x307xf32>
    }
  }
  affine.for %y = 0 to 251 {
    affine.for %x = 0 to 307 {
      %10 = affine.load %a[%y + 1, %x + 1] : memref<253x309xf32>
      %11 = affine.load %b[%y, %x] : memref<251x307xf32>
      %12 = arith.mulf %11, %c0 : f32
      %13 = arith.subf %10, %12 : f32
      affine.store %13, %o[%y, %x] : memref<251x307xf32>
    }
  }
  memref.dealloc %t : memref<253x307xf32>
  memref.dealloc %b : memref<251x307xf32>
  return
}
