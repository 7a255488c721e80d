# sluice_tablegen(OUTPUT INPUT FLAG...)
function(sluice_tablegen output input)
  add_custom_command(OUTPUT ${output}
    COMMAND mlir-tblgen ${ARGN} -I ${PROJECT_SOURCE_DIR} -I ${LLVM_INCLUDE_DIR}
            ${CMAKE_CURRENT_SOURCE_DIR}/${input} --write-if-changed -o ${output}
    DEPENDS ${input} SluiceDialect.td)
  set(generated ${generated} ${output} PARENT_SCOPE)
endfunction()

set(families MemoryOps ModelOps ScalarOps VectorOps)

sluice_tablegen(SluiceDialect.h.inc SluiceDialect.td -gen-dialect-decls)
sluice_tablegen(SluiceDialect.cpp.inc SluiceDialect.td -gen-dialect-defs)
foreach(family ${families})
  sluice_tablegen(${family}.h.inc ${family}.td -gen-op-decls)
  sluice_tablegen(${family}.cpp.inc ${family}.td -gen-op-defs)
endforeach()
add_custom_target(SluiceDialectHeaders DEPENDS ${generated})

list(TRANSFORM families APPEND .cpp)
sluice_library(SluiceDialect SOURCES Dialect.cpp ${families} LINK MLIR)
add_dependencies(SluiceDialect SluiceDialectHeaders)
