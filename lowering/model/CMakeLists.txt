find_library(ISL isl REQUIRED)

sluice_stage(SluiceModel
  SOURCES CarveRegions.cpp Delinearize.cpp Dependences.cpp FormStatements.cpp IndexReader.cpp
          Linear.cpp LocalReader.cpp LowerAffineStructure.cpp Model.cpp ModelStage.cpp Polyhedra.cpp
          Recurrences.cpp Reduction.cpp SplitStatements.cpp Temporaries.cpp Unflatten.cpp
  LINK ${ISL})
set_source_files_properties(Linear.cpp Polyhedra.cpp PROPERTIES COMPILE_OPTIONS -O2)
