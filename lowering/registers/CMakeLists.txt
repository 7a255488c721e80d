sluice_stage(SluiceRegisters
  SOURCES NodeFactory.cpp Reduction.cpp Scheduler.cpp Simplify.cpp Timing.cpp WalkControl.cpp
          WalkMemory.cpp Walker.cpp
  LINK SluiceModel SluiceLanes)
