# sluice_stage(NAME SOURCES file... [LINK target...]): a stage's library, linked into the pipeline.
function(sluice_stage name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LINK" ${ARGN})
  sluice_library(${name} SOURCES ${ARG_SOURCES} LINK SluiceDialect SluiceTarget ${ARG_LINK})
  target_link_libraries(SluicePipeline PUBLIC ${name})
endfunction()

sluice_library(SluicePipeline SOURCES Pipeline.cpp StagePass.cpp LINK SluiceDialect SluiceTarget)
add_subdirectory(import)
add_subdirectory(model)
add_subdirectory(schedule)
add_subdirectory(registers)
add_subdirectory(plan)
add_subdirectory(copy)
add_subdirectory(overlap)
add_subdirectory(vectorize)
add_subdirectory(allocate)
add_subdirectory(verify)
add_subdirectory(copypass)
add_subdirectory(emit)
add_subdirectory(narrow)

# Most of a compile is spent in the planner's search.
foreach(library SluiceModel SluiceSchedule SluiceRegisters SluicePlan)
  target_compile_options(${library} PRIVATE $<$<CONFIG:Release>:-O2>)
endforeach()

sluice_library(SluiceCompiler SOURCES Compiler.cpp LINK SluiceEmit SluicePipeline SluiceSource)
