sluice_stage(SluiceSchedule
  SOURCES Footprint.cpp IndexBuilder.cpp NestBuilder.cpp Ordering.cpp PlanAttribute.cpp
          PlanFile.cpp Rewrite.cpp Separation.cpp
  LINK SluiceModel)
