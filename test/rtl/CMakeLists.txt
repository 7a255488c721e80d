sluice_unit_test(RtlTest
  SOURCES AxiTest.cpp ControlTest.cpp DmaTest.cpp HazardTest.cpp ModelTest.cpp RtlFixture.cpp
          TimingTest.cpp
  LINK SluiceRandom)
set_tests_properties(RtlTest PROPERTIES TIMEOUT 1800)

# One float unit, verilated by itself.
find_package(verilator REQUIRED)
set(float ${PROJECT_SOURCE_DIR}/sim/rtl/float)
add_library(VerilatedFpu STATIC)
verilate(VerilatedFpu PREFIX Vsluice_fpu TOP_MODULE sluice_fpu
  SOURCES ${float}/sluice_float_pkg.sv ${float}/sluice_estimate_pkg.sv ${float}/sluice_fpu.sv)
target_compile_options(VerilatedFpu PRIVATE -w)
set_target_properties(VerilatedFpu PROPERTIES SYSTEM ON EXPORT_COMPILE_COMMANDS OFF)
sluice_unit_test(FpuTest SOURCES FpuTest.cpp LINK VerilatedFpu SluiceRandom)
