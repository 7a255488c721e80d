// A table oscillator whose phase the loop carries.
func.func @oscillator(%t: memref<1024xi16>, %x: memref<50000xi16>, %y: memref<50000xi16>, %s: memref<2xi32>) {
  %c0 = arith.constant 22 : i32
  %c1 = arith.constant 1023 : i32
  %c2 = arith.constant 15 : i32
  %v1 = affine.load %s[1] : memref<2xi32>
  %v2 = affine.load %s[0] : memref<2xi32>
  %r5 = affine.for %i3 = 0 to 50000 iter_args(%a4 = %v2) -> (i32) {
    %v6 = affine.load %x[%i3] : memref<50000xi16>
    %v7 = arith.extsi %v6 : i16 to i32
    %v8 = arith.shrsi %a4, %c0 : i32
    %v9 = arith.andi %v8, %c1 : i32
    %v10 = arith.index_cast %v9 : i32 to index
    %v11 = memref.load %t[%v10] : memref<1024xi16>
    %v12 = arith.extsi %v11 : i16 to i32
    %v13 = arith.muli %v7, %v12 : i32
    %v14 = arith.shrsi %v13, %c2 : i32
    %v15 = arith.trunci %v14 : i32 to i16
    affine.store %v15, %y[%i3] : memref<50000xi16>
    %v16 = arith.addi %a4, %v1 : i32
    affine.yield %v16 : i32
  }
  affine.store %r5, %s[0] : memref<2xi32>
  return
}
