/* The symbols that start with "memory" come from the target description. */
PHDRS { code PT_LOAD; scratchpad PT_LOAD; dram PT_LOAD; }
SECTIONS {
  .text memoryCode : { *(.text*) } :code
  .launch memoryScratchpad : { *(.launch) } :scratchpad
  .data : { *(.rodata* .srodata* .data* .sdata* .sbss* .tbss* .bss._Z*) }
  .stack (NOLOAD) : { . = ALIGN(16) + memoryLimit / 16; stackTop = .; }
  heapStart = .;
  heapEnd = memoryScratchpad + memoryLimit;
  .bss memoryDram (NOLOAD) : { *(.bss*) . += 4; } :dram
  /DISCARD/ : { *(.eh_frame*) }
}
