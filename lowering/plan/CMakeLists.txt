sluice_stage(SluicePlan
  SOURCES Axes.cpp NestEstimate.cpp NestPricer.cpp NestSearch.cpp PlanStage.cpp Planner.cpp
          RegisterTiles.cpp TileCost.cpp TileSearch.cpp Workload.cpp
  LINK SluiceRegisters SluiceSchedule)
