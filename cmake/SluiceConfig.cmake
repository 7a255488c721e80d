# find_package(Sluice) gives the programs Sluice::sluice, Sluice::sluice-opt and Sluice::sluice-rtl,
# the libraries Sluice::Library, Sluice::SystemC and Sluice::SluicePlugin, and sluice_add_kernel.
include(${CMAKE_CURRENT_LIST_DIR}/SluiceTargets.cmake)
# The libraries are for the host, and firmware's platform has no shared ones.
get_property(SLUICE_HAS_LIBRARIES GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
if(SLUICE_HAS_LIBRARIES)
  include(${CMAKE_CURRENT_LIST_DIR}/SluiceLibraries.cmake)
endif()
get_target_property(SLUICE_EXECUTABLE Sluice::sluice LOCATION)
include(${CMAKE_CURRENT_LIST_DIR}/SluiceKernel.cmake)
