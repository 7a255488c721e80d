sluice_unit_test(PolyhedraTest SOURCES PolyhedraTest.cpp LINK SluiceModel)
