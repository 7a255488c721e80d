sluice_stage(SluiceGather SOURCES Fetch.cpp Gather.cpp Subscript.cpp)
