cmake_minimum_required(VERSION 3.25)
project(SluiceLibraryExample CXX)
if(PROJECT_IS_TOP_LEVEL)
  find_package(Sluice 0.1 REQUIRED)
endif()

add_executable(sluice-moving-average moving_average.cpp)
target_link_libraries(sluice-moving-average PRIVATE Sluice::Library)
