sluice_library(SluiceCopyPass SOURCES CopyPass.cpp Export.cpp LINK SluicePipeline)
