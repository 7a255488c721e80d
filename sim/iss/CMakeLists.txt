sluice_library(SluiceIss
  SOURCES CommitLog.cpp Csr.cpp Disassemble.cpp DmaEngine.cpp Float.cpp Hart.cpp IssDevice.cpp
          Sanitizer.cpp ScalarInstructions.cpp Transfers.cpp VectorFloat.cpp VectorInteger.cpp
          VectorMemory.cpp VectorOperation.cpp VectorPermute.cpp XdmaUnit.cpp
  LINK SluiceProgram)
# The float unit relies on each host operation rounding once.
target_compile_options(SluiceIss PRIVATE -O2 -fno-math-errno PUBLIC -ffp-contract=off)
