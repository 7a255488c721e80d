sluice_library(SluiceRandom
  SOURCES Assembler.cpp AssemblyText.cpp Judge.cpp RandomProgram.cpp ScalarDraws.cpp Stream.cpp
          Values.cpp VectorDraws.cpp
  LINK SluiceSim)

add_executable(sluice-random sluice-random.cpp)
target_link_libraries(sluice-random PRIVATE SluiceRandom)
