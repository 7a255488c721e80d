sluice_unit_test(JudgeTest SOURCES JudgeTest.cpp LINK SluiceJudge)
target_compile_definitions(JudgeTest PRIVATE KERNELS="${PROJECT_SOURCE_DIR}/bench/kernels/")
