/* Everything in DRAM, as the RISC-V test suites link. */
ENTRY(_start)
SECTIONS {
  .text 0x80000000 : { *(.text*) *(.rodata* .srodata*) }
  .data : { __global_pointer$ = .; *(.data* .sdata*) *(.sbss* .bss*) *(.stack) }
  /DISCARD/ : { *(.eh_frame) }
}
