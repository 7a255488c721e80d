sluice_library(SluiceJudge SOURCES Arguments.cpp Judge.cpp Kernel.cpp
  LINK SluiceReference SluiceSource)
