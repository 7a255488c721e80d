// 2x2 max pooling with stride 2, channels last.
func.func @maxpool_i8(%src: memref<96x96x64xi8>, %dst: memref<48x48x64xi8>) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c48 = arith.constant 48 : i32
  %c64 = arith.constant 64 : i32
  %init = arith.constant -128 : i8
  scf.for %y = %c0 to %c48 step %c1 : i32 {
    %y_index = arith.index_cast %y : i32 to index
    scf.for %x = %c0 to %c48 step %c1 : i32 {
      %x_index = arith.index_cast %x : i32 to index
      scf.for %ch = %c0 to %c64 step %c1 : i32 {
        %ch_index = arith.index_cast %ch : i32 to index
        memref.store %init, %dst[%y_index, %x_index, %ch_index] : memref<48x48x64xi8>
        scf.for %i = %c0 to %c2 step %c1 : i32 {
          scf.for %j = %c0 to %c2 step %c1 : i32 {
            %0 = memref.load %dst[%y_index, %x_index, %ch_index] : memref<48x48x64xi8>
            %s1 = arith.muli %y, %c2 : i32
            %s2 = arith.addi %s1, %i : i32
            %s2_index = arith.index_cast %s2 : i32 to index
            %s3 = arith.muli %x, %c2 : i32
            %s4 = arith.addi %s3, %j : i32
            %s4_index = arith.index_cast %s4 : i32 to index
            %1 = memref.load %src[%s2_index, %s4_index, %ch_index] : memref<96x96x64xi8>
            %2 = arith.maxsi %0, %1 : i8
            memref.store %2, %dst[%y_index, %x_index, %ch_index] : memref<48x48x64xi8>
          }
        }
      }
    }
  }
  return
}
