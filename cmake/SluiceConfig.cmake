# find_package(Sluice) gives the targets Sluice::sluice, Sluice::sluice-opt and Sluice::SluicePlugin,
# and the function sluice_add_kernel.
include(${CMAKE_CURRENT_LIST_DIR}/SluiceTargets.cmake)
get_target_property(SLUICE_EXECUTABLE Sluice::sluice LOCATION)
include(${CMAKE_CURRENT_LIST_DIR}/SluiceKernel.cmake)
