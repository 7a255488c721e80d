# The sources of a model are part of the program, so that it can verilate any target wherever it is.
function(embed output directory)
  set(entries "")
  foreach(name ${ARGN})
    file(READ ${directory}/${name} text)
    string(APPEND entries "{\"${name}\", R\"embedded(${text})embedded\"},\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${directory}/${name})
  endforeach()
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/${output}.new "${entries}")
  file(COPY_FILE ${CMAKE_CURRENT_BINARY_DIR}/${output}.new ${CMAKE_CURRENT_BINARY_DIR}/${output}
    ONLY_IF_DIFFERENT)
endfunction()

set(rtl ${PROJECT_SOURCE_DIR}/sim/rtl)
file(STRINGS ${rtl}/sluice.f rtl_files)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${rtl}/sluice.f)
embed(EmbeddedRtl.inc ${rtl} ${rtl_files})
embed(EmbeddedModel.inc ${CMAKE_CURRENT_SOURCE_DIR} RtlModel.h VerilatedModel.cc)

sluice_library(SluiceRtl
  SOURCES AxiChecker.cpp DramModel.cpp FileList.cpp ModelCache.cpp RtlBench.cpp RtlSources.cpp
  LINK SluiceHost)
set_source_files_properties(ModelCache.cpp PROPERTIES
  COMPILE_DEFINITIONS SLUICE_CXX="${CMAKE_CXX_COMPILER}")

add_executable(sluice-rtl sluice-rtl.cpp)
target_link_libraries(sluice-rtl PRIVATE SluiceRtl)
add_custom_target(rtl-model ALL sluice-rtl --target base COMMENT "Verilating the base device")
