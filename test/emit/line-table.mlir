// RUN: sluice compile %s -o %t.elf
// RUN: llvm-objdump -d -l %t.elf | FileCheck %s
func.func @root(%x: f32) -> f32 {
  // CHECK:      line-table.mlir:[[@LINE+2]]
  // CHECK-NEXT: fsqrt.s
  %y = math.sqrt %x : f32
  return %y : f32
}
