sluice_library(SluiceJudge SOURCES Arguments.cpp Judge.cpp Kernel.cpp
  LINK SluiceReference SluiceSource)
sluice_library(SluiceDriver SOURCES Commands.cpp DeviceRun.cpp Files.cpp SourceMap.cpp
  LINK SluiceCompiler SluiceJudge SluiceProfile SluiceSim)
