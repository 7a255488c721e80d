
sluice_library(SluiceProgram SOURCES Program.cpp LINK SluiceTarget)
sluice_library(SluiceSim SOURCES CreateDevice.cpp LINK SluiceProgram)
