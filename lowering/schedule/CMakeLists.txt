sluice_stage(SluiceSchedule
  SOURCES Footprint.cpp IndexBuilder.cpp NestBuilder.cpp Ordering.cpp PlanFile.cpp
          PlanReader.cpp PlanWriter.cpp Rewrite.cpp Separation.cpp
  LINK SluiceModel)
