sluice_unit_test(narrow-test SOURCES IntegerTest.cpp MathTest.cpp LINK SluiceEmitHarness)
