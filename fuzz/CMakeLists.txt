sluice_library(SluiceGenerator
  SOURCES Accesses.cpp Arithmetic.cpp Choices.cpp Generator.cpp Loops.cpp Shrink.cpp Storage.cpp
          Subscript.cpp)
sluice_library(SluiceFuzz SOURCES Campaign.cpp Trial.cpp LINK SluiceDriver SluiceGenerator)
