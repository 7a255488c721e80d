# What every piece of Sluice compiles with. Includes are relative to the project's root.
add_library(SluiceOptions INTERFACE)
target_include_directories(SluiceOptions INTERFACE ${PROJECT_SOURCE_DIR})
target_include_directories(SluiceOptions SYSTEM INTERFACE
  ${PROJECT_BINARY_DIR} ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
target_compile_options(SluiceOptions INTERFACE -Wall -Wextra -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 20)
  target_compile_options(SluiceOptions INTERFACE
    --warning-suppression-mappings=${CMAKE_CURRENT_LIST_DIR}/warning-suppressions.txt)
endif()

# sluice_library(NAME SOURCES file... [LINK target...])
function(sluice_library name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LINK" ${ARGN})
  add_library(${name} STATIC ${ARG_SOURCES})
  target_link_libraries(${name} PUBLIC SluiceOptions LLVM ${ARG_LINK})
endfunction()

# sluice_unit_test(NAME SOURCES file... [LINK target...]): a GoogleTest program that CTest runs.
find_package(GTest REQUIRED)
function(sluice_unit_test name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LINK" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE SluiceOptions GTest::gtest_main ${ARG_LINK})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)
  add_test(NAME ${name} COMMAND ${name})
endfunction()
