sluice_library(SluiceJudge SOURCES Arguments.cpp Judge.cpp Kernel.cpp
  LINK SluiceReference SluiceSource)
sluice_library(SluiceDriver SOURCES Commands.cpp DeviceRun.cpp Files.cpp
  LINK SluiceCompiler SluiceJudge SluiceSim)
