add_subdirectory(model)
add_subdirectory(emit)
add_subdirectory(narrow)
add_subdirectory(iss)
add_subdirectory(cosim)
add_subdirectory(driver)
add_subdirectory(fuzz)
add_subdirectory(rtl)
add_subdirectory(reference)
add_subdirectory(suite)

# Debian's own Python, which sees Debian's modules.
find_program(SLUICE_PYTHON python3 HINTS /usr/bin REQUIRED)
set(lit ${SLUICE_PYTHON} ${LLVM_TOOLS_BINARY_DIR}/lit -sv --no-progress-bar
        --param build=${PROJECT_BINARY_DIR})
if(CMAKE_CXX_FLAGS MATCHES -fsanitize=address)
  execute_process(
    COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so
    OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
  list(APPEND lit --param sanitizer_runtime=${runtime}
                  --param "sanitizer_cxx=${CMAKE_CXX_COMPILER} ${CMAKE_CXX_FLAGS}")
endif()
add_test(NAME lit COMMAND ${lit} ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(lit PROPERTIES PROCESSORS 2 TIMEOUT 1800)
add_test(NAME package COMMAND ${lit} --param long=1 ${CMAKE_CURRENT_SOURCE_DIR}/tools/package.test)
set_tests_properties(package PROPERTIES LABELS long)
add_test(NAME browser COMMAND ${lit} --param long=1 ${CMAKE_CURRENT_SOURCE_DIR}/profile/browser.test)
set_tests_properties(browser PROPERTIES LABELS long)
add_test(NAME bench COMMAND ${lit} --param long=1 ${CMAKE_CURRENT_SOURCE_DIR}/bringup/bench.test)
set_tests_properties(bench PROPERTIES LABELS long)
