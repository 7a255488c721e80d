sluice_library(SluiceSource SOURCES Source.cpp Tensors.cpp LINK SluiceDialect)
