sluice_stage(SluiceNarrow
  SOURCES Accumulators.cpp BitCounts.cpp Carried.cpp DelayLines.cpp Floats.cpp Idioms.cpp
          MathExpansion.cpp Narrow.cpp Ranges.cpp Reductions.cpp Searches.cpp Simplify.cpp
          WidePairs.cpp WideSums.cpp Widths.cpp
  LINK SluiceImport)
