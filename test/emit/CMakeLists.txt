add_executable(sluice-emit sluice-emit.cpp)
target_link_libraries(sluice-emit PRIVATE SluiceCompiler)
