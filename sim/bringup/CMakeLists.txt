embed(EmbeddedBench.inc ${CMAKE_CURRENT_SOURCE_DIR} bench.sv)

sluice_library(SluiceBringup
  SOURCES Builder.cpp Bundle.cpp Campaign.cpp Cases.cpp ControlTests.cpp CoreTests.cpp
          CoreTimingTests.cpp CornerTests.cpp CounterTests.cpp Coverage.cpp DmaTests.cpp
          EncodingTests.cpp FloatTests.cpp HaltTests.cpp HazardTests.cpp Host.cpp Kernel.cpp
          MemoryTests.cpp RaceTests.cpp Result.cpp Runner.cpp Soak.cpp StopTests.cpp Suite.cpp
          Test.cpp TransferTimingTests.cpp TrapTests.cpp VectorClasses.cpp VectorTests.cpp
          VectorTimingTests.cpp Windows.cpp
  LINK SluiceRandom)
# These take long to optimise, and their time goes to the simulators and the assembler.
get_target_property(cold SluiceBringup SOURCES)
list(FILTER cold EXCLUDE REGEX "Builder|Host")
set_source_files_properties(${cold} PROPERTIES COMPILE_OPTIONS -O0)
