sluice_unit_test(GeneratorTest SOURCES GeneratorTest.cpp LINK SluiceDriver SluiceGenerator)

add_test(NAME fuzz/iss COMMAND sluice-fuzz --seed 1 --count 200)
add_test(NAME fuzz/iss-fast COMMAND sluice-fuzz --seed 201 --count 50 --fp fast)
add_test(NAME fuzz/rtl COMMAND sluice-fuzz --seed 251 --count 500 --rtl)
set_tests_properties(fuzz/rtl PROPERTIES LABELS long)
