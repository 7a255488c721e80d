// Corner strength from gradients and their 3x3 sums.
func.func @harris(%a: memref<207x255xf32>, %o: memref<203x251xf32>) {
  %c0 = arith.constant 0.000000e+00 : f32
  %gx = memref.alloc() : memref<205x253xf32>
  %gy = memref.alloc() : memref<205x253xf32>
  affine.for %y = 0 to 205 {
    affine.for %x = 0 to 253 {
      %0 = affine.load %a[%y + 1, %x + 2] : memref<207x255xf32>
      %1 = affine.load %a[%y + 1, %x] : memref<207x255xf32>
      %2 = arith.subf %0, %1 : f32
      affine.store %2, %gx[%y, %x] : memref<205x253xf32>
    }
  }
  affine.for %y = 0 to 205 {
    affine.for %x = 0 to 253 {
      %3 = affine.load %a[%y + 2, %x + 1] : memref<207x255xf32>
      %4 = affine.load %a[%y, %x + 1] : memref<207x255xf32>
      %5 = arith.subf %3, %4 : f32
      affine.store %5, %gy[%y, %x] : memref<205x253xf32>
    }
  }
  affine.for %y = 0 to 203 {
    affine.for %x = 0 to 251 {
      %6 = affine.for %u = 0 to 3 iter_args(%u_acc = %c0) -> (f32) {
        %7 = affine.for %v = 0 to 3 iter_args(%v_acc = %u_acc) -> (f32) {
          %8 = affine.load %gx[%y + %u, %x + %v] : memref<205x253xf32>
          %9 = affine.load %gx[%y + %u, %x + %v] : memref<205x253xf32>
          %10 = arith.mulf %8, %9 : f32
          %11 = arith.addf %v_acc, %10 : f32
          affine.yield %11 : f32
        }
        affine.yield %7 : f32
      }
      %12 = affine.for %u = 0 to 3 iter_args(%u_acc = %c0) -> (f32) {
        %13 = affine.for %v = 0 to 3 iter_args(%v_acc = %u_acc) -> (f32) {
          %14 = affine.load %gy[%y + %u, %x + %v] : memref<205x253xf32>
          %15 = affine.load %gy[%y + %u, %x + %v] : memref<205x253xf32>
          %16 = arith.mulf %14, %15 : f32
          %17 = arith.addf %v_acc, %16 : f32
          affine.yield %17 : f32
        }
        affine.yield %13 : f32
      }
      %18 = affine.for %u = 0 to 3 iter_args(%u_acc = %c0) -> (f32) {
        %19 = affine.for %v = 0 to 3 iter_args(%v_acc = %u_acc) -> (f32) {
          %20 = affine.load %gx[%y + %u, %x + %v] : memref<205x253xf32>
          %21 = affine.load %gy[%y + %u, %x + %v] : memref<205x253xf32>
          %22 = arith.mulf %20, %21 : f32
          %23 = arith.addf %v_acc, %22 : f32
          affine.yield %23 : f32
        }
        affine.yield %19 : f32
      }
      %24 = arith.mulf %6, %12 : f32
      %25 = arith.mulf %18, %18 : f32
      %26 = arith.subf %24, %25 : f32
      affine.store %26, %o[%y, %x] : memref<203x251xf32>
    }
  }
  memref.dealloc %gx : memref<205x253xf32>
  memref.dealloc %gy : memref<205x253xf32>
  return
}
