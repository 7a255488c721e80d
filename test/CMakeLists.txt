
add_subdirectory(emit)
add_subdirectory(iss)
add_subdirectory(cosim)
