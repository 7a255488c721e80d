sluice_library(SluiceGdb SOURCES Connection.cpp Registers.cpp Stub.cpp LINK SluiceIss)
