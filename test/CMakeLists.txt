
add_subdirectory(emit)
