
sluice_library(SluiceProgram SOURCES Program.cpp LINK SluiceTarget)
add_subdirectory(iss)
sluice_library(SluiceSim SOURCES CreateDevice.cpp LINK SluiceIss)
