sluice_unit_test(CosimTest
  SOURCES LockstepTest.cpp PlatformTest.cpp RandomLockstepTest.cpp
  LINK SluiceRandom)

sluice_unit_test(LibraryTest SOURCES LibraryTest.cpp LINK Sluice::Library)
target_compile_definitions(LibraryTest PRIVATE SLUICE_INPUTS="${CMAKE_CURRENT_SOURCE_DIR}/Inputs")
