/* The command line defines `sluice_buffers`, under which the stack lies, and the symbols that start
   with "memory". */
PHDRS { code PT_LOAD; scratchpad PT_LOAD; temporaries PT_LOAD; }
SECTIONS {
  .text memoryCode : { *(.text*) } :code
  .launch memoryScratchpad : { *(.launch) } :scratchpad
  .data : { *(.rodata* .srodata* .data* .sdata*) }
  .bss memoryTemporaries (NOLOAD) : { *(.sbss* .bss*) . += 4; } :temporaries
  /DISCARD/ : { *(.eh_frame*) }
}
