sluice_unit_test(CosimTest
  SOURCES LockstepTest.cpp PlatformTest.cpp RandomLockstepTest.cpp
  LINK SluiceRandom)
