sluice_stage(SluicePlan
  SOURCES Axes.cpp Legality.cpp NestEstimate.cpp NestPricer.cpp NestSearch.cpp PlanStage.cpp
          Planner.cpp Remarks.cpp
          RegisterTiles.cpp TileCost.cpp TileSearch.cpp Workload.cpp
  LINK SluiceRegisters SluiceSchedule)
