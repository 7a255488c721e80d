// One red and one black half-sweep of relaxation.
func.func @red_black(%a: memref<302x302xf32>) {
  %c0 = arith.constant 2.500000e-01 : f32
  affine.for %y = 0 to 150 {
    affine.for %x = 0 to 150 {
      %0 = affine.load %a[%y * 2 + 0, %x * 2 + 1] : memref<302x302xf32>
      %1 = affine.load %a[%y * 2 + 2, %x * 2 + 1] : memref<302x302xf32>
      %2 = arith.addf %0, %1 : f32
      %3 = affine.load %a[%y * 2 + 1, %x * 2 + 0] : memref<302x302xf32>
      %4 = arith.addf %2, %3 : f32
      %5 = affine.load %a[%y * 2 + 1, %x * 2 + 2] : memref<302x302xf32>
      %6 = arith.addf %4, %5 : f32
      %7 = arith.mulf %6, %c0 : f32
      affine.store %7, %a[%y * 2 + 1, %x * 2 + 1] : memref<302x302xf32>
      %8 = affine.load %a[%y * 2 + 1, %x * 2 + 2] : memref<302x302xf32>
      %9 = affine.load %a[%y * 2 + 3, %x * 2 + 2] : memref<302x302xf32>
      %10 = arith.addf %8, %9 : f32
      %11 = affine.load %a[%y * 2 + 2, %x * 2 + 1] : memref<302x302xf32>
      %12 = arith.addf %10, %11 : f32
      %13 = affine.load %a[%y * 2 + 2, %x * 2 + 3] : memref<302x302xf32>
      %14 = arith.addf %12, %13 : f32
      %15 = arith.mulf %14, %c0 : f32
      affine.store %15, %a[%y * 2 + 2, %x * 2 + 2] : memref<302x302xf32>
    }
  }
  affine.for %y = 0 to 150 {
    affine.for %x = 0 to 150 {
      %16 = affine.load %a[%y * 2 + 0, %x * 2 + 2] : memref<302x302xf32>
      %17 = affine.load %a[%y * 2 + 2, %x * 2 + 2] : memref<302x302xf32>
      %18 = arith.addf %16, %17 : f32
      %19 = affine.load %a[%y * 2 + 1, %x * 2 + 1] : memref<302x302xf32>
      %20 = arith.addf %18, %19 : f32
      %21 = affine.load %a[%y * 2 + 1, %x * 2 + 3] : memref<302x302xf32>
      %22 = arith.addf %20, %21 : f32
      %23 = arith.mulf %22, %c0 : f32
      affine.store %23, %a[%y * 2 + 1, %x * 2 + 2] : memref<302x302xf32>
      %24 = affine.load %a[%y * 2 + 1, %x * 2 + 1] : memref<302x302xf32>
      %25 = affine.load %a[%y * 2 + 3, %x * 2 + 1] : memref<302x302xf32>
      %26 = arith.addf %24, %25 : f32
      %27 = affine.load %a[%y * 2 + 2, %x * 2 + 0] : memref<302x302xf32>
      %28 = arith.addf %26, %27 : f32
      %29 = affine.load %a[%y * 2 + 2, %x * 2 + 2] : memref<302x302xf32>
      %30 = arith.addf %28, %29 : f32
      %31 = arith.mulf %30, %c0 : f32
      affine.store %31, %a[%y * 2 + 2, %x * 2 + 1] : memref<302x302xf32>
    }
  }
  return
}
