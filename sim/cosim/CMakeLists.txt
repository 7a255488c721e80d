sluice_library(SluiceCosim SOURCES CosimDevice.cpp Lockstep.cpp LINK SluiceIss)
