embed(EmbeddedBench.inc ${CMAKE_CURRENT_SOURCE_DIR} bench.sv)

sluice_library(SluiceBringup
  SOURCES Builder.cpp Bundle.cpp Campaign.cpp ControlTests.cpp CoreTests.cpp Coverage.cpp
          DmaTests.cpp FloatTests.cpp HazardTests.cpp Host.cpp Junit.cpp Kernel.cpp MemoryTests.cpp
          Runner.cpp Soak.cpp StopTests.cpp Suite.cpp Test.cpp TimingTests.cpp TrapTests.cpp
          VectorClasses.cpp VectorTests.cpp
  LINK SluiceRandom)
# The time goes to the simulators and the assembler, and this code takes long to optimise.
target_compile_options(SluiceBringup PRIVATE -O0)
