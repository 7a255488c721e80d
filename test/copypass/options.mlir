// DEFINE: %{generate} = sluice-opt %s --data-copy-generate

// The output is plain MLIR.
// RUN: %{generate}='fast-mem-space=3 tag-mem-space=4 fast-mem-capacity=4' 2> %t.remarks \
// RUN:   | mlir-opt | FileCheck %s --implicit-check-not=sluice
// RUN: FileCheck %s --check-prefix=REMARK < %t.remarks
// CHECK-LABEL: func.func @add(
// CHECK-SAME: -> memref<64x100xf32>
// CHECK: memref.dma_start %arg0{{.*}} : memref<64x100xf32>, memref<{{.*}}xf32, 3>, memref<1xi32, 4>
// CHECK-NEXT: memref.dma_wait
// CHECK-NOT: memref.load %arg
// CHECK: memref.dealloc
// CHECK: return %arg1

// RUN: %{generate}='generate-dma=false' | FileCheck %s --check-prefix=LOOPS --implicit-check-not=dma_
// LOOPS: %[[X:.*]] = memref.load %arg0
// LOOPS: memref.store %[[X]], {{.*}}xf32, 1>

// RUN: %{generate}='memref=arg1' | FileCheck %s --check-prefix=FILTER --implicit-check-not='dma_start %arg0'
// FILTER: memref.dma_start %arg1
// FILTER: memref.load %arg0

// RUN: %{generate}='slow-mem-space=2' | FileCheck %s --check-prefix=SPACE
// SPACE-NOT: dma_start
// SPACE: func.func @in_space_2
// SPACE: memref.dma_start %arg0{{.*}} : memref<500xi32, 2>, memref<{{.*}}xi32, 1>

// RUN: %{generate}='min-dma-transfer=100000' | FileCheck %s --check-prefix=SMALL --implicit-check-not=dma_
// SMALL: memref.load %arg0

func.func @add(%a: memref<64x100xf32>, %b: memref<64x100xf32>) -> memref<64x100xf32> {
  // REMARK: options.mlir:[[#@LINE+1]]:3: remark: {{.*}}bytes
  affine.for %i = 0 to 64 {
    affine.for %j = 0 to 90 {
      %x = affine.load %a[%i, %j] : memref<64x100xf32>
      %y = affine.load %b[%i, %j] : memref<64x100xf32>
      %z = arith.addf %x, %y : f32
      affine.store %z, %b[%i, %j] : memref<64x100xf32>
    }
  }
  return %b : memref<64x100xf32>
}

func.func @in_space_2(%a: memref<500xi32, 2>) {
  affine.for %i = 0 to 500 {
    %x = affine.load %a[%i] : memref<500xi32, 2>
    %y = arith.muli %x, %x : i32
    affine.store %y, %a[%i] : memref<500xi32, 2>
  }
  return
}

// CHECK-LABEL: func.func @calls_out
// CHECK-NEXT: call @elsewhere
func.func private @elsewhere()
func.func @calls_out() {
  // REMARK: options.mlir:[[#@LINE+1]]:3: remark: 'calls_out' is left alone: 'elsewhere' has no body
  func.call @elsewhere() : () -> ()
  return
}
