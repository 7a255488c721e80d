sluice_unit_test(IssTest
  SOURCES DecodeTest.cpp DescriptionTest.cpp FloatTest.cpp HartTest.cpp ProgramTest.cpp
          RandomTest.cpp SanitizerTest.cpp XdmaTest.cpp
  LINK SluiceRandom)
