// Rows that run backwards through memory are still cut to the longest that the engine takes.
// RUN: sed '/^rank = /a max_row_bytes = 256' %root/target/profiles/base.toml > %t.toml
// RUN: sluice check %s --target %t.toml --scratchpad 8KiB --sim iss

!flipped = memref<4x5001xf32, strided<[-5001, 1], offset: 15003>>

func.func @flip(%a: memref<4x5001xf32>, %b: !flipped) {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 5001 {
      %0 = affine.load %a[%i, %j] : memref<4x5001xf32>
      %1 = arith.addf %0, %0 : f32
      affine.store %1, %b[%i, %j] : !flipped
    }
  }
  return
}
