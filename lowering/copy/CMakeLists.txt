sluice_stage(SluiceCopy SOURCES Copy.cpp Premises.cpp TransferBoxes.cpp LINK SluiceSchedule)
