sluice_library(SluiceReference
  SOURCES Array.cpp Compare.cpp HostKernel.cpp HostLowering.cpp Instrument.cpp Npy.cpp Shadow.cpp
  LINK SluiceTarget MLIR)
# Every float operation of a checked kernel passes through this file.
set_source_files_properties(Shadow.cpp PROPERTIES COMPILE_OPTIONS "-O2;-fno-math-errno")
