add_executable(sluice-emit sluice-emit.cpp)
target_link_libraries(sluice-emit PRIVATE SluiceCompiler)

sluice_library(SluiceEmitHarness SOURCES Harness.cpp LINK SluiceCompiler SluiceSim GTest::gtest)
sluice_unit_test(emit-test SOURCES KernelTest.cpp LibraryTest.cpp OpsTest.cpp TransferTest.cpp LINK SluiceEmitHarness)
