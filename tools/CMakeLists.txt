add_executable(sluice-opt sluice-opt.cpp)
target_link_libraries(sluice-opt PRIVATE SluicePipeline SluiceCopyPass)

find_package(CLI11 REQUIRED)
add_executable(sluice
  Bringup.cpp BringupKernels.cpp CommandLine.cpp Report.cpp Usage.cpp sluice.cpp)
target_link_libraries(sluice PRIVATE SluiceBringup SluiceDriver CLI11::CLI11)
# The option library takes long to optimise, and runs for a millisecond.
set_source_files_properties(CommandLine.cpp PROPERTIES
  COMPILE_OPTIONS -O0 COMPILE_DEFINITIONS SLUICE_VERSION="${PROJECT_VERSION}")

add_executable(sluice-fuzz sluice-fuzz.cpp)
target_link_libraries(sluice-fuzz PRIVATE SluiceFuzz)

add_library(SluicePlugin MODULE Plugin.cpp)
target_link_libraries(SluicePlugin PRIVATE SluicePipeline)
target_compile_definitions(SluicePlugin PRIVATE SLUICE_VERSION="${PROJECT_VERSION}")
set_target_properties(SluicePlugin PROPERTIES PREFIX "")
