/* Code in code memory, data in the scratchpad. Nothing loads the stack, so it starts unwritten. */
ENTRY(_start)
PHDRS { code PT_LOAD; data PT_LOAD; }
SECTIONS {
  .text 0x10000000 : { *(.text*) *(.rodata* .srodata*) } :code
  .data 0x20000000 : { __global_pointer$ = .; *(.data* .sdata*) *(.sbss* .bss*) } :data
  .stack (NOLOAD) : { *(.stack) } :NONE
  /DISCARD/ : { *(.eh_frame) }
}
