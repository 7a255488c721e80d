sluice_stage(SluiceVectorize SOURCES LateWaits.cpp Vectorize.cpp LINK SluiceGather SluiceRegisters)
