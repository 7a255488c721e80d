# `main` comes from the SystemC library, and calls each example's `sc_main`.
add_executable(sluice-embed embed.cpp)
target_link_libraries(sluice-embed PRIVATE SluiceSystemC)

add_executable(sluice-split-matmul split_matmul.cpp)
target_link_libraries(sluice-split-matmul PRIVATE SluiceSystemC SluiceDriver)
