cmake_minimum_required(VERSION 3.25)
project(SluiceSystemCExamples CXX)
if(PROJECT_IS_TOP_LEVEL)
  find_package(Sluice 0.1 REQUIRED)
endif()

# `main` comes from the SystemC library, and calls each example's `sc_main`.
add_executable(sluice-embed embed.cpp)
target_link_libraries(sluice-embed PRIVATE Sluice::SystemC)

add_executable(sluice-split-matmul split_matmul.cpp)
target_link_libraries(sluice-split-matmul PRIVATE Sluice::SystemC)
