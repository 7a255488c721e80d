# sluice_add_kernel(TARGET SOURCE [NAME name] [OPTIONS option...] [DEPENDS file...])
#
# Compiles an MLIR file into TARGET, whose sources can then include "name.h". The name is the
# file's own unless given. OPTIONS go to `sluice compile`, and DEPENDS lists the other files that
# they name, such as a target description.
find_program(SLUICE_EXECUTABLE sluice REQUIRED)

function(sluice_add_kernel target source)
  cmake_parse_arguments(PARSE_ARGV 2 ARG "" NAME "OPTIONS;DEPENDS")
  cmake_path(ABSOLUTE_PATH source)
  if(NOT ARG_NAME)
    cmake_path(GET source STEM ARG_NAME)
  endif()
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/${ARG_NAME})
  add_custom_command(OUTPUT ${stem}.o ${stem}.h
    COMMAND ${SLUICE_EXECUTABLE} compile ${source} --emit obj -o ${stem}.o ${ARG_OPTIONS}
    DEPENDS ${source} ${SLUICE_EXECUTABLE} ${ARG_DEPENDS}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    VERBATIM)
  target_sources(${target} PRIVATE ${stem}.o ${stem}.h)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
