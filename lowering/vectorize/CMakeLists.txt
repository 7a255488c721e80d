sluice_stage(SluiceVectorize SOURCES Vectorize.cpp LINK SluiceRegisters)
