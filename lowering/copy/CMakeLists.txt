sluice_stage(SluiceCopy SOURCES Copy.cpp TransferBoxes.cpp LINK SluiceSchedule)
