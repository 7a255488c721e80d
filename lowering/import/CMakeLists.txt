sluice_library(SluiceSource SOURCES Source.cpp Tensors.cpp LINK SluiceDialect)

sluice_stage(SluiceImport
  SOURCES AffineForm.cpp Bounds.cpp Build.cpp Checks.cpp Constants.cpp Fusion.cpp Import.cpp
          Inline.cpp Layouts.cpp
          Linalg.cpp LinearSum.cpp LowerToScf.cpp Raise.cpp Ranges.cpp Schedule.cpp Signature.cpp
          Simplify.cpp Untangle.cpp Vectors.cpp Views.cpp Widen.cpp
  LINK SluiceSource)
