sluice_stage(SluiceImport
  SOURCES AffineForm.cpp Bounds.cpp Build.cpp Cells.cpp Checks.cpp Constants.cpp Fusion.cpp
          Import.cpp Inductions.cpp Inline.cpp Layouts.cpp Linalg.cpp LinearSum.cpp LowerToScf.cpp
          PartialSums.cpp Raise.cpp Ranges.cpp Schedule.cpp Signature.cpp Simplify.cpp Untangle.cpp
          Vectors.cpp Views.cpp Widen.cpp
  LINK SluiceSource)
# Most of the time goes into parsing the dialects' headers, so files are compiled in batches.
set_target_properties(SluiceImport PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 8)
