sluice_unit_test(IssTest
  SOURCES DecodeTest.cpp FloatTest.cpp HartTest.cpp ProgramTest.cpp RandomTest.cpp SanitizerTest.cpp
  LINK SluiceRandom)
