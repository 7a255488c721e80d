sluice_stage(SluiceSchedule
  SOURCES Footprint.cpp IndexBuilder.cpp NestBuilder.cpp PlanAttribute.cpp PlanFile.cpp
  LINK SluiceModel)
