// The stages of a Walsh-Hadamard transform on many rows.
func.func @hadamard(%a: memref<301x64xi32>) {
  affine.for %y = 0 to 301 {
    affine.for %g = 0 to 32 {
      affine.for %j = 0 to 1 {
        %0 = affine.load %a[%y, %g * 2 + %j] : memref<301x64xi32>
        %1 = affine.load %a[%y, %g * 2 + %j + 1] : memref<301x64xi32>
        %2 = arith.addi %0, %1 : i32
        affine.store %2, %a[%y, %g * 2 + %j] : memref<301x64xi32>
        %3 = arith.subi %0, %1 : i32
        affine.store %3, %a[%y, %g * 2 + %j + 1] : memref<301x64xi32>
      }
    }
    affine.for %g = 0 to 16 {
      affine.for %j = 0 to 2 {
        %4 = affine.load %a[%y, %g * 4 + %j] : memref<301x64xi32>
        %5 = affine.load %a[%y, %g * 4 + %j + 2] : memref<301x64xi32>
        %6 = arith.addi %4, %5 : i32
        affine.store %6, %a[%y, %g * 4 + %j] : memref<301x64xi32>
        %7 = arith.subi %4, %5 : i32
        affine.store %7, %a[%y, %g * 4 + %j + 2] : memref<301x64xi32>
      }
    }
    affine.for %g = 0 to 8 {
      affine.for %j = 0 to 4 {
        %8 = affine.load %a[%y, %g * 8 + %j] : memref<301x64xi32>
        %9 = affine.load %a[%y, %g * 8 + %j + 4] : memref<301x64xi32>
        %10 = arith.addi %8, %9 : i32
        affine.store %10, %a[%y, %g * 8 + %j] : memref<301x64xi32>
        %11 = arith.subi %8, %9 : i32
        affine.store %11, %a[%y, %g * 8 + %j + 4] : memref<301x64xi32>
      }
    }
    affine.for %g = 0 to 4 {
      affine.for %j = 0 to 8 {
        %12 = affine.load %a[%y, %g * 16 + %j] : memref<301x64xi32>
        %13 = affine.load %a[%y, %g * 16 + %j + 8] : memref<301x64xi32>
        %14 = arith.addi %12, %13 : i32
        affine.store %14, %a[%y, %g * 16 + %j] : memref<301x64xi32>
        %15 = arith.subi %12, %13 : i32
        affine.store %15, %a[%y, %g * 16 + %j + 8] : memref<301x64xi32>
      }
    }
    affine.for %g = 0 to 2 {
      affine.for %j = 0 to 16 {
        %16 = affine.load %a[%y, %g * 32 + %j] : memref<301x64xi32>
        %17 = affine.load %a[%y, %g * 32 + %j + 16] : memref<301x64xi32>
        %18 = arith.addi %16, %17 : i32
        affine.store %18, %a[%y, %g * 32 + %j] : memref<301x64xi32>
        %19 = arith.subi %16, %17 : i32
        affine.store %19, %a[%y, %g * 32 + %j + 16] : memref<301x64xi32>
      }
    }
    affine.for %g = 0 to 1 {
      affine.for %j = 0 to 32 {
        %20 = affine.load %a[%y, %g * 64 + %j] : memref<301x64xi32>
        %21 = affine.load %a[%y, %g * 64 + %j + 32] : memref<301x64xi32>
        %22 = arith.addi %20, %21 : i32
        affine.store %22, %a[%y, %g * 64 + %j] : memref<301x64xi32>
        %23 = arith.subi %20, %21 : i32
        affine.store %23, %a[%y, %g * 64 + %j + 32] : memref<301x64xi32>
      }
    }
  }
  return
}
