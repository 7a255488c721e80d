// RUN: sluice-opt %s --import --split-input-file --verify-diagnostics

// expected-error @below {{there is no function to compile}}
module {
  func.func private @declared()
}

// -----

// expected-error @below {{several functions are public; choose one with --entry: first, second}}
module {
  func.func @first() { return }
  func.func @second() { return }
}

// -----

func.func private @again() {
  // expected-error @below {{'again' is called recursively}}
  func.call @again() : () -> ()
  return
}
func.func @recursion() {
  func.call @again() : () -> ()
  return
}

// -----

func.func private @printf(i32)
func.func @unknown_callee(%x: i32) {
  // expected-error @below {{'printf' has no body}}
  func.call @printf(%x) : (i32) -> ()
  return
}

// -----

// expected-error @below {{use a last dimension of 2}}
func.func @complex(%x: memref<8xcomplex<f32>>) { return }

// -----

// expected-error @below {{give it a rank}}
func.func @unranked(%x: memref<*xf32>) { return }

// -----

func.func @too_wide(%x: i64) -> i64 {
  // expected-error @below {{integers have 1 to 64 bits}}
  %wide = arith.extsi %x : i64 to i128
  %y = arith.trunci %wide : i128 to i64
  return %y : i64
}

// -----

// expected-error @below {{arrays have at most 8 dimensions}}
func.func @nine_dimensions(%x: memref<1x1x1x1x1x1x1x1x1xf32>) { return }

// -----

// expected-error @below {{does not fit in the 268435456 bytes of DRAM}}
func.func @larger_than_dram(%fits: memref<67108864xf32>, %x: memref<67108865xf32>) { return }

// -----

// expected-error @below {{arguments live in DRAM}}
func.func @tag_argument(%x: memref<8xi32, 2>) { return }

// -----

func.func @type_punning(%bytes: memref<64xi8>) -> f32 {
  %c0 = arith.constant 0 : index
  // expected-error @below {{'memref.view' is not supported; give each array its own memref.alloc}}
  %floats = memref.view %bytes[%c0][] : memref<64xi8> to memref<16xf32>
  %x = affine.load %floats[0] : memref<16xf32>
  return %x : f32
}

// -----

func.func @printing(%x: f32) {
  // expected-error @below {{'vector.print' is not supported}}
  vector.print %x : f32
  return
}

// -----

// expected-error @below {{'weights' is defined elsewhere}}
memref.global "private" @weights : memref<4xf32>
func.func @external_global() -> f32 {
  %weights = memref.get_global @weights : memref<4xf32>
  %x = affine.load %weights[0] : memref<4xf32>
  return %x : f32
}

// -----

func.func @elided_weights() -> tensor<4xf32> {
  // expected-error @below {{lacks its data}}
  %weights = arith.constant dense_resource<__elided__> : tensor<4xf32>
  return %weights : tensor<4xf32>
}

// -----

func.func @size_from_data(%size: memref<index>) -> memref<?xf32> {
  %n = affine.load %size[] : memref<index>
  %result = memref.alloc(%n) : memref<?xf32>
  // expected-error @below {{the sizes of result 0 are not affine in the arguments}}
  return %result : memref<?xf32>
}

// -----

func.func @carried_allocation(%first: memref<4xf32>) -> f32 {
  // expected-error @below {{this passes on an array that is made inside it}}
  %last = affine.for %i = 0 to 4 iter_args(%old = %first) -> memref<4xf32> {
    // expected-note @below {{the array is made here}}
    %new = memref.alloc() : memref<4xf32>
    memref.copy %old, %new : memref<4xf32> to memref<4xf32>
    affine.yield %new : memref<4xf32>
  }
  %x = affine.load %last[0] : memref<4xf32>
  return %x : f32
}

// -----

// expected-note @below {{the array is defined here}}
func.func @guard_is_off_by_one(%data: memref<125xf32>, %x: f32) {
  affine.for %tile = 0 to 5 {
    affine.for %i = 0 to 28 {
      affine.if affine_set<(t, i) : (125 - t * 28 - i >= 0)>(%tile, %i) {
        // expected-error @below {{out of bounds: subscript 0 reaches 125}}
        affine.store %x, %data[%tile * 28 + %i] : memref<125xf32>
      }
    }
  }
  return
}

// -----

// expected-note @below {{the array is defined here}}
func.func @below_a_triangle(%data: memref<9x9xf32>, %x: f32) {
  affine.for %i = 0 to 9 {
    affine.for %j = 0 to affine_map<(i) -> (i + 1)>(%i) {
      affine.store %x, %data[%i, %i - %j] : memref<9x9xf32>
      // expected-error @below {{out of bounds: subscript 1 reaches -1}}
      affine.store %x, %data[%i, %i - %j - 1] : memref<9x9xf32>
    }
  }
  return
}

// -----

func.func @only_run_time_can_tell(%data: memref<4xf32>, %x: f32, %n: index, %flags: memref<9xi1>) {
  affine.for %i = 0 to %n {
    affine.store %x, %data[%i] : memref<4xf32>
  }
  affine.for %i = 0 to 9 {
    %flag = affine.load %flags[%i] : memref<9xi1>
    scf.if %flag {
      affine.store %x, %data[%i] : memref<4xf32>
    }
  }
  return
}

// -----

func.func @dynamic_buffer(%n: index, %x: f32) -> f32 {
  // expected-error @below {{needs a static shape}}
  %line = memref.alloc(%n) : memref<?xf32, 1>
  %y = affine.load %line[0] : memref<?xf32, 1>
  return %y : f32
}

// -----

func.func @data_in_tag_memory() -> f32 {
  // expected-note @below {{this is tag memory}}
  %line = memref.alloc() : memref<4xf32, 2>
  // expected-error @below {{tag memory cannot hold data}}
  %x = affine.load %line[0] : memref<4xf32, 2>
  return %x : f32
}

// -----

func.func @dram_to_dram(%a: memref<4xf32>, %b: memref<4xf32>, %n: index) {
  %tag = memref.alloc() : memref<1xi32, 2>
  // expected-error @below {{a transfer needs the scratchpad}}
  affine.dma_start %a[0], %b[0], %tag[0], %n : memref<4xf32>, memref<4xf32>, memref<1xi32, 2>
  return
}

// -----

func.func @unranked_layer(%x: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @below {{give it a rank, as mlir-opt --tosa-infer-shapes does}}
  %y = tosa.abs %x : (tensor<4xf32>) -> tensor<*xf32>
  %z = tosa.abs %y : (tensor<*xf32>) -> tensor<4xf32>
  return %z : tensor<4xf32>
}

// -----

// expected-error @below {{use plain integers or floats as elements}}
func.func @quantised_type(%x: tensor<4x!quant.uniform<i8:f32, 0.5>>) { return }

// -----

func.func @huge_constant() -> f32 {
  %c0 = arith.constant 0 : index
  // expected-error @below {{does not fit in the 268435456 bytes of DRAM}}
  %table = arith.constant sparse<[[1]], [2.0]> : tensor<100000000000xf32>
  %x = tensor.extract %table[%c0] : tensor<100000000000xf32>
  return %x : f32
}
