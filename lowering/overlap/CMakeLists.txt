sluice_stage(SluiceOverlap SOURCES Overlap.cpp)
