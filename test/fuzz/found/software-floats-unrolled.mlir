// RUN: sluice check %s _ _ _ _ --target base --scratchpad 4096 --fp strict --seed 1 --sim iss --reorder 1
func.func @kernel(%a1: memref<27xi32>, %a2: memref<27xf64>, %a4: memref<27xf64>, %a6: memref<27xf64>) {
  affine.for %i0 = 0 to 27 {
    %3 = affine.load %a2[%i0] : memref<27xf64>
    %5 = affine.load %a4[%i0] : memref<27xf64>
    %7 = affine.load %a6[%i0] : memref<27xf64>
    %8 = math.fma %3, %5, %7 : f64
    %9 = arith.constant 90.0 : f64
    %10 = arith.mulf %8, %9 : f64
    %11 = arith.constant -128.0 : f64
    %12 = arith.maxnumf %10, %11 : f64
    %13 = arith.constant 127.0 : f64
    %14 = arith.minnumf %12, %13 : f64
    %15 = arith.fptosi %14 : f64 to i32
    affine.store %15, %a1[%i0] : memref<27xi32>
  }
  return
}
