# libsluice.so: the compiler and all models of the device. Its headers need LLVM's, but not MLIR's.
add_library(SluiceLibrary SHARED CompiledKernel.cpp Machine.cpp)
target_link_libraries(SluiceLibrary PRIVATE SluiceCompiler SluiceJudge SluiceSim)
# All that the installed headers declare must be there, whether or not the two files use it.
foreach(part SluiceHost SluiceProgram SluiceSystemC SluiceTarget)
  target_sources(SluiceLibrary PRIVATE $<TARGET_OBJECTS:${part}>)
endforeach()
get_target_property(llvm_library LLVM LOCATION)
target_link_libraries(SluiceLibrary
  INTERFACE $<BUILD_INTERFACE:SluiceOptions> ${llvm_library})
target_include_directories(SluiceLibrary INTERFACE
  $<INSTALL_INTERFACE:include/sluice> "$<INSTALL_INTERFACE:${LLVM_INCLUDE_DIRS}>")
target_compile_features(SluiceLibrary INTERFACE cxx_std_20)
set_target_properties(SluiceLibrary PROPERTIES OUTPUT_NAME sluice EXPORT_NAME Library
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

# The same library, with what a program needs to use its SystemC modules.
add_library(SluiceModules INTERFACE)
target_link_libraries(SluiceModules INTERFACE ${SYSTEMC_LIBRARY} SluiceLibrary)
get_target_property(systemc_definitions SluiceSystemC INTERFACE_COMPILE_DEFINITIONS)
target_compile_definitions(SluiceModules INTERFACE ${systemc_definitions})
set_target_properties(SluiceModules PROPERTIES EXPORT_NAME SystemC)

add_library(Sluice::Library ALIAS SluiceLibrary)
add_library(Sluice::SystemC ALIAS SluiceModules)
