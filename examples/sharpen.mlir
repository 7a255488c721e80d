// Each pixel moves away from the mean of its four neighbours. `image` has a border of one pixel.
func.func @sharpen(%image: memref<242x322xf32>, %amount: f32, %out: memref<240x320xf32>) {
  %quarter = arith.constant 0.25 : f32
  affine.for %y = 0 to 240 {
    affine.for %x = 0 to 320 {
      %centre = affine.load %image[%y + 1, %x + 1] : memref<242x322xf32>
      %above = affine.load %image[%y, %x + 1] : memref<242x322xf32>
      %below = affine.load %image[%y + 2, %x + 1] : memref<242x322xf32>
      %left = affine.load %image[%y + 1, %x] : memref<242x322xf32>
      %right = affine.load %image[%y + 1, %x + 2] : memref<242x322xf32>
      %column = arith.addf %above, %below : f32
      %row = arith.addf %left, %right : f32
      %sum = arith.addf %column, %row : f32
      %mean = arith.mulf %sum, %quarter : f32
      %detail = arith.subf %centre, %mean : f32
      %boost = arith.mulf %detail, %amount : f32
      %pixel = arith.addf %centre, %boost : f32
      affine.store %pixel, %out[%y, %x] : memref<240x320xf32>
    }
  }
  return
}
