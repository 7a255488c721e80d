// 3x3 convolution, channels last, with bias and ReLU as separate nests.
func.func @conv2d(%src: memref<34x34x16xf32>, %weights: memref<3x3x16x32xf32>, %bias: memref<32xf32>, %dst: memref<32x32x32xf32>) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %c16 = arith.constant 16 : i32
  %c32 = arith.constant 32 : i32
  %init = arith.constant 0.00000000e+00 : f32
  scf.for %y = %c0 to %c32 step %c1 : i32 {
    %y_index = arith.index_cast %y : i32 to index
    scf.for %x = %c0 to %c32 step %c1 : i32 {
      %x_index = arith.index_cast %x : i32 to index
      scf.for %f = %c0 to %c32 step %c1 : i32 {
        %f_index = arith.index_cast %f : i32 to index
        %0 = memref.load %bias[%f_index] : memref<32xf32>
        memref.store %0, %dst[%y_index, %x_index, %f_index] : memref<32x32x32xf32>
      }
    }
  }
  scf.for %y = %c0 to %c32 step %c1 : i32 {
    %y_index = arith.index_cast %y : i32 to index
    scf.for %x = %c0 to %c32 step %c1 : i32 {
      %x_index = arith.index_cast %x : i32 to index
      scf.for %f = %c0 to %c32 step %c1 : i32 {
        %f_index = arith.index_cast %f : i32 to index
        scf.for %i = %c0 to %c3 step %c1 : i32 {
          %i_index = arith.index_cast %i : i32 to index
          scf.for %j = %c0 to %c3 step %c1 : i32 {
            %j_index = arith.index_cast %j : i32 to index
            scf.for %ch = %c0 to %c16 step %c1 : i32 {
              %ch_index = arith.index_cast %ch : i32 to index
              %1 = memref.load %dst[%y_index, %x_index, %f_index] : memref<32x32x32xf32>
              %s1 = arith.addi %y, %i : i32
              %s1_index = arith.index_cast %s1 : i32 to index
              %s2 = arith.addi %x, %j : i32
              %s2_index = arith.index_cast %s2 : i32 to index
              %2 = memref.load %src[%s1_index, %s2_index, %ch_index] : memref<34x34x16xf32>
              %3 = memref.load %weights[%i_index, %j_index, %ch_index, %f_index] : memref<3x3x16x32xf32>
              %4 = arith.mulf %2, %3 : f32
              %5 = arith.addf %1, %4 : f32
              memref.store %5, %dst[%y_index, %x_index, %f_index] : memref<32x32x32xf32>
            }
          }
        }
      }
    }
  }
  scf.for %y = %c0 to %c32 step %c1 : i32 {
    %y_index = arith.index_cast %y : i32 to index
    scf.for %x = %c0 to %c32 step %c1 : i32 {
      %x_index = arith.index_cast %x : i32 to index
      scf.for %f = %c0 to %c32 step %c1 : i32 {
        %f_index = arith.index_cast %f : i32 to index
        %6 = memref.load %dst[%y_index, %x_index, %f_index] : memref<32x32x32xf32>
        %7 = arith.maxnumf %6, %init : f32
        memref.store %7, %dst[%y_index, %x_index, %f_index] : memref<32x32x32xf32>
      }
    }
  }
  return
}
