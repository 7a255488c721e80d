sluice_stage(SluiceAllocate SOURCES Allocate.cpp Liveness.cpp Packing.cpp)
