sluice_stage(SluiceVerify SOURCES Evaluator.cpp Footprint.cpp Memory.cpp Rehearsal.cpp Verify.cpp)
