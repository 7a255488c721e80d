sluice_unit_test(CosimTest SOURCES LockstepTest.cpp LINK SluiceRandom)
