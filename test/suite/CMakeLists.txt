# `sluice check` on every hazard and benchmark kernel. `scripts/test --long` adds the label `long`.
function(check_kernel source variant label)
  cmake_path(GET source STEM name)
  add_test(NAME check/${name}/${variant} COMMAND sluice check ${source} ${ARGN})
  set_tests_properties(check/${name}/${variant} PROPERTIES LABELS ${label} TIMEOUT 900)
endfunction()

file(GLOB hazards CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/test/hazards/*.mlir)
file(GLOB kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/bench/kernels/*.mlir)
set(quick_on_rtl "/hazards/|/(complex_mul|depthwise|dot|layernorm|maxpool_i8|saxpy|transpose)\\.")

foreach(source ${hazards} ${kernels})
  foreach(kib 128 32 8 4)
    set(label long)
    if(kib EQUAL 128 OR kib EQUAL 4)
      set(label quick)
    endif()
    check_kernel(${source} iss-${kib}k ${label} --scratchpad ${kib}KiB --sim iss --reorder ${kib})

    set(label long)
    if(kib EQUAL 128 AND source MATCHES ${quick_on_rtl})
      set(label quick)
    endif()
    check_kernel(${source} rtl-${kib}k ${label} --scratchpad ${kib}KiB)
  endforeach()
endforeach()

# Kernels in other layouts and sizes reach parts of the planner that the suite does not.
file(GLOB others CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/bench/relatives/*.mlir
     ${PROJECT_SOURCE_DIR}/bench/further/*.mlir ${PROJECT_SOURCE_DIR}/bench/small/*.mlir)
foreach(source ${others})
  check_kernel(${source} iss-128k quick --sim iss --reorder 1)
endforeach()

# These need their loops rewritten, or several buffers for one array.
file(GLOB shapes CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/bench/shapes/*.mlir
     ${PROJECT_SOURCE_DIR}/bench/idioms/*.mlir)
foreach(source ${shapes})
  check_kernel(${source} iss-128k quick --sim iss --reorder 1)
  check_kernel(${source} iss-8k long --scratchpad 8KiB --sim iss --reorder 1)
endforeach()

foreach(sizes "0x5;5x3;0x3" "3x0;0x4;3x4" "1x1;1x1;1x1" "67x301;301x45;67x45")
  list(JOIN sizes _ variant)
  check_kernel(${PROJECT_SOURCE_DIR}/bench/dynamic/matmul.mlir ${variant} quick ${sizes} --sim iss)
endforeach()
