# Configure with -DCMAKE_TOOLCHAIN_FILE=clang.cmake or gcc.cmake, and run with `sluice sim`.
cmake_minimum_required(VERSION 3.25)
project(Firmware LANGUAGES C ASM)

include(../../cmake/SluiceKernel.cmake)

add_executable(firmware.elf main.c start.S)
target_compile_options(firmware.elf PRIVATE -O2 -ffreestanding -Wall -Wextra -Werror)

# The kernels get 16 KiB of the scratchpad, and the rest is the firmware's.
sluice_add_kernel(firmware.elf filter.mlir OPTIONS --scratchpad 16384)
sluice_add_kernel(firmware.elf attenuate.mlir OPTIONS --scratchpad 16384 --in-place 0,1)

add_custom_command(OUTPUT device.ld
  COMMAND ${CMAKE_C_COMPILER} -E -P -I . ${CMAKE_CURRENT_SOURCE_DIR}/device.ld.S -o device.ld
  DEPENDS device.ld.S filter.h attenuate.h)
target_sources(firmware.elf PRIVATE device.ld)
set_target_properties(firmware.elf PROPERTIES LINK_DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/device.ld)
target_link_options(firmware.elf PRIVATE -nostdlib -T device.ld)
