find_package(tomlplusplus REQUIRED)

set(profiles "")
foreach(profile base tiny wide)
  set(path ${CMAKE_CURRENT_SOURCE_DIR}/profiles/${profile}.toml)
  file(READ ${path} text)
  string(APPEND profiles "{\"${profile}\", R\"toml(${text})toml\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
endforeach()
file(CONFIGURE OUTPUT Profiles.inc CONTENT "${profiles}" @ONLY)

sluice_library(SluiceTarget SOURCES Launch.cpp Target.cpp LINK tomlplusplus::tomlplusplus)

# Debian's cross libraries do in software what the device cannot: f64, 64-bit division and libm.
file(GLOB libgcc_dirs /usr/lib/gcc/riscv64-unknown-elf/*)
find_path(SLUICE_LIBGCC_DIR rv32imf/ilp32f/libgcc.a HINTS ${libgcc_dirs} REQUIRED)
find_path(SLUICE_PICOLIBC_DIR rv32imf/ilp32f/libc.a
  HINTS /usr/lib/picolibc/riscv64-unknown-elf/lib REQUIRED)
set_source_files_properties(Link.cpp PROPERTIES COMPILE_DEFINITIONS
  "SLUICE_LIBGCC_DIR=\"${SLUICE_LIBGCC_DIR}\";SLUICE_PICOLIBC_DIR=\"${SLUICE_PICOLIBC_DIR}\"")

find_package(LLD REQUIRED CONFIG HINTS ${LLVM_CMAKE_DIR}/../lld)
sluice_library(SluiceCodeGen
  SOURCES CHeader.cpp CodeGen.cpp LibraryStack.cpp Link.cpp MachinePasses.cpp
  LINK SluiceTarget lldELF)
