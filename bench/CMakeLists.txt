add_executable(sluice-peer-dma peer_runtime/sluice-peer-dma.cpp)
target_link_libraries(sluice-peer-dma PRIVATE SluiceCompiler)
