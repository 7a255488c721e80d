sluice_stage(SluiceNarrow
  SOURCES Accumulators.cpp Floats.cpp Idioms.cpp MathExpansion.cpp Narrow.cpp Ranges.cpp
          Simplify.cpp WidePairs.cpp Widths.cpp)
