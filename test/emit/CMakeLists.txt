add_executable(sluice-emit sluice-emit.cpp)
target_link_libraries(sluice-emit PRIVATE SluiceCompiler)

sluice_library(SluiceEmitHarness SOURCES Harness.cpp LINK SluiceCompiler SluiceSim GTest::gtest)
sluice_unit_test(emit-test SOURCES KernelTest.cpp LibraryTest.cpp OpsTest.cpp TransferTest.cpp LINK SluiceEmitHarness)

# `sluice check` on every hazard and benchmark kernel, for other chips than `base`. In the quick
# tests the chips take turns; the label `long` has every pair.
set(profile ${PROJECT_SOURCE_DIR}/target/profiles/base.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${profile})
file(GLOB chips CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/targets/*.toml)

# other_chip(NAME KEY LINES): `base`, with the line of that key replaced.
function(other_chip name key lines)
  file(READ ${profile} text)
  string(REGEX REPLACE "\n${key} = [^\n]*" "\n${lines}" text "${text}")
  file(CONFIGURE OUTPUT ${name}.toml CONTENT "${text}")
  set(chips ${chips} ${CMAKE_CURRENT_BINARY_DIR}/${name}.toml PARENT_SCOPE)
endfunction()

other_chip(rows-only rank "rank = 1\nmax_row_bytes = 16384")
other_chip(xdma-two-tags "rank = 3\ntags" "rank = 2\ntags = 2\nbinding = \"xdma\"")
other_chip(integer-vectors isa "isa = \"rv32imf_zve32x\"")
other_chip(no-vectors isa "isa = \"rv32imf\"")
other_chip(no-floats isa "isa = \"rv32im_zve32x\"")
list(APPEND chips tiny wide)

file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/test/hazards/*.mlir
     ${PROJECT_SOURCE_DIR}/bench/kernels/*.mlir)
foreach(source ${sources})
  set(label quick)
  foreach(chip ${chips})
    cmake_path(GET chip STEM chip_name)
    cmake_path(GET source STEM name)
    add_test(NAME chips/${chip_name}/${name}
      COMMAND sluice check ${source} --target ${chip} --sim iss --reorder 1 --timeout 2000000000)
    set_tests_properties(chips/${chip_name}/${name} PROPERTIES LABELS ${label} TIMEOUT 900)
    set(label long)
  endforeach()
  list(POP_FRONT chips first)
  list(APPEND chips ${first})
endforeach()
