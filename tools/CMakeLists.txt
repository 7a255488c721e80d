add_executable(sluice-opt sluice-opt.cpp)
target_link_libraries(sluice-opt PRIVATE SluicePipeline)
