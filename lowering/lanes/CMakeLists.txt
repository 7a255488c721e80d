sluice_library(SluiceLanes SOURCES LaneCost.cpp LaneRecipe.cpp LINK MLIR SluiceTarget)
