# `cmake --install` and the Debian package. The programs carry the profiles and the RTL inside them,
# so an installation can be moved anywhere.
include(CMakePackageConfigHelpers)

set(programs sluice sluice-opt sluice-rtl)
set(libraries SluiceLibrary SluicePlugin)
add_custom_target(installable DEPENDS ${programs} ${libraries})
set_target_properties(${programs} ${libraries} PROPERTIES INSTALL_RPATH ${LLVM_LIBRARY_DIR})
install(TARGETS ${programs} EXPORT SluiceTargets RUNTIME DESTINATION bin)
install(TARGETS SluicePlugin EXPORT SluiceLibraries LIBRARY DESTINATION lib/sluice)
install(TARGETS SluiceLibrary SluiceModules EXPORT SluiceLibraries LIBRARY DESTINATION lib)
install(EXPORT SluiceTargets NAMESPACE Sluice:: DESTINATION lib/cmake/Sluice)
install(EXPORT SluiceLibraries NAMESPACE Sluice:: DESTINATION lib/cmake/Sluice)

file(GLOB headers RELATIVE ${PROJECT_SOURCE_DIR} api/*.h sim/*.h sim/systemc/*.h)
foreach(header ${headers} lowering/Options.h sim/verilator/ControlRegisters.h
               sim/verilator/RtlModel.h target/DmaRegisters.h target/Launch.h target/Target.h)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${header} DESTINATION include/sluice/${folder})
endforeach()

write_basic_package_version_file(SluiceConfigVersion.cmake
  COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES cmake/SluiceConfig.cmake cmake/SluiceKernel.cmake
              ${PROJECT_BINARY_DIR}/SluiceConfigVersion.cmake
        DESTINATION lib/cmake/Sluice)
install(DIRECTORY examples target/profiles DESTINATION share/sluice)
# Where the firmware example looks for it.
install(FILES cmake/SluiceKernel.cmake DESTINATION share/sluice/cmake)
install(DIRECTORY docs/ DESTINATION share/doc/sluice)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME sluice)
set(CPACK_PACKAGE_CONTACT "The Sluice project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Compiler from MLIR loops to DMA and vector code for DSPs")
set(CPACK_PACKAGE_DESCRIPTION "With a Verilator model and a simulator of the reference device.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Beside the shared libraries: what builds a model of the RTL, and what kernels are linked with.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "verilator, clang-22, lld-22, make, zlib1g-dev, gcc-riscv64-unknown-elf, picolibc-riscv64-unknown-elf")
# For the plugin, and for building against the libraries.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "mlir-22-tools, llvm-22-dev, libsystemc-dev")
include(CPack)
