
sluice_library(SluiceProgram SOURCES Program.cpp LINK SluiceTarget)
add_subdirectory(iss)
add_subdirectory(cosim)
sluice_library(SluiceSim SOURCES CreateDevice.cpp LINK SluiceCosim SluiceRtl)
add_subdirectory(random)
add_subdirectory(reference)
add_subdirectory(verilator)
