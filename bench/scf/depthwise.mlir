// 3x3 depthwise convolution, channels last.
func.func @depthwise(%src: memref<50x50x32xf32>, %weights: memref<3x3x32xf32>, %dst: memref<48x48x32xf32>) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %c32 = arith.constant 32 : i32
  %c48 = arith.constant 48 : i32
  %init = arith.constant 0.00000000e+00 : f32
  scf.for %y = %c0 to %c48 step %c1 : i32 {
    %y_index = arith.index_cast %y : i32 to index
    scf.for %x = %c0 to %c48 step %c1 : i32 {
      %x_index = arith.index_cast %x : i32 to index
      scf.for %ch = %c0 to %c32 step %c1 : i32 {
        %ch_index = arith.index_cast %ch : i32 to index
        memref.store %init, %dst[%y_index, %x_index, %ch_index] : memref<48x48x32xf32>
        scf.for %i = %c0 to %c3 step %c1 : i32 {
          %i_index = arith.index_cast %i : i32 to index
          scf.for %j = %c0 to %c3 step %c1 : i32 {
            %j_index = arith.index_cast %j : i32 to index
            %0 = memref.load %dst[%y_index, %x_index, %ch_index] : memref<48x48x32xf32>
            %s1 = arith.addi %y, %i : i32
            %s1_index = arith.index_cast %s1 : i32 to index
            %s2 = arith.addi %x, %j : i32
            %s2_index = arith.index_cast %s2 : i32 to index
            %1 = memref.load %src[%s1_index, %s2_index, %ch_index] : memref<50x50x32xf32>
            %2 = memref.load %weights[%i_index, %j_index, %ch_index] : memref<3x3x32xf32>
            %3 = arith.mulf %1, %2 : f32
            %4 = arith.addf %0, %3 : f32
            memref.store %4, %dst[%y_index, %x_index, %ch_index] : memref<48x48x32xf32>
          }
        }
      }
    }
  }
  return
}
