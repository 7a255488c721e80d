sluice_stage(SluiceRegisters
  SOURCES NodeFactory.cpp Scheduler.cpp Simplify.cpp Timing.cpp WalkBranches.cpp
          WalkLoops.cpp WalkMemory.cpp Walker.cpp
  LINK SluiceModel SluiceLanes)
