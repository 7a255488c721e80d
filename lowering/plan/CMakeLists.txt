sluice_stage(SluicePlan
  SOURCES Axes.cpp BufferLayout.cpp Legality.cpp NestEstimate.cpp NestPricer.cpp NestSearch.cpp
          PlanStage.cpp Planner.cpp RegisterTiles.cpp Remarks.cpp Reorderings.cpp RewriteSearch.cpp
          Splits.cpp TileCost.cpp TileSearch.cpp Workload.cpp
  LINK SluiceGather SluiceRegisters SluiceSchedule)
