#!/bin/sh
# Usage: build.sh clang|gcc device|dram SOURCE OUTPUT [FLAG...]
set -eu
inputs=$(dirname "$0")
compiler=$1 script=$inputs/$2.ld source=$3 output=$4
shift 4

libc=/usr/lib/picolibc/riscv64-unknown-elf
libgcc=$(riscv64-unknown-elf-gcc -march=rv32imf -mabi=ilp32f -print-libgcc-file-name)
case $compiler in
clang) set -- clang-22 --target=riscv32 -march=rv32imf_zicsr_zifencei_zve32f_zvl128b \
  -fuse-ld=lld "$@" ;;
gcc) set -- riscv64-unknown-elf-gcc -march=rv32imf -Wl,--no-warn-rwx-segments "$@" ;;
esac
exec "$@" -mabi=ilp32f -g -nostdlib -fno-math-errno -isystem "$libc/include" -T "$script" \
  -Wl,--gc-sections "$inputs/start.S" "$source" -L"$libc/lib/rv32imf/ilp32f" -lc "$libgcc" \
  -o "$output"
