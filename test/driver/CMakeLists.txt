sluice_unit_test(CheckTest SOURCES CheckTest.cpp LINK SluiceDriver)
target_compile_definitions(CheckTest PRIVATE KERNEL="${PROJECT_SOURCE_DIR}/test/tools/Inputs/scale.mlir")
