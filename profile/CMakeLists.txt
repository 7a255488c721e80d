sluice_library(SluiceProfile
  SOURCES Charts.cpp Page.cpp Profile.cpp Recorder.cpp ScratchpadMap.cpp TraceEvents.cpp
  LINK SluiceIss)
