sluice_stage(SluiceOverlap SOURCES Overlap.cpp Prefetch.cpp)
