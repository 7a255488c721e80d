/* Run through the C preprocessor, which takes the memory map and the sizes from the headers. */
#include "attenuate.h"
#include "filter.h"

#define OWN_STACK_BYTES 512

MEMORY {
  code (rx) : ORIGIN = SLUICE_CODE_BASE, LENGTH = SLUICE_CODE_BYTES
  scratchpad (rw) : ORIGIN = SLUICE_SCRATCHPAD_BASE, LENGTH = SLUICE_SCRATCHPAD_BYTES
  dram (rw) : ORIGIN = SLUICE_DRAM_BASE, LENGTH = SLUICE_DRAM_BYTES
}

ENTRY(_start)

/* Kernels run one at a time, so they share the buffers, the workspace and the stack. */
SECTIONS {
  .dram : { *(.rodata.sluice_dram .data.sluice_dram .bss.sluice_dram) } > dram
  .workspace (NOLOAD) : ALIGN(64) {
    sluice_workspace = .;
    . += MAX(FILTER_WORKSPACE_BYTES, ATTENUATE_WORKSPACE_BYTES);
    sluice_workspace_end = .;
  } > dram

  .text : { *(.text.start) *(.text .text.*) } > code

  .data : { *(.rodata .rodata.* .srodata* .data .data.* .sdata* .sbss* .bss .bss.*) } > scratchpad
  .scratch (NOLOAD) : ALIGN(64) {
    . += OWN_STACK_BYTES + MAX(FILTER_STACK_BYTES, ATTENUATE_STACK_BYTES);
    . = ALIGN(64);
    stack_top = .;
    sluice_buffers = .;
    . += MAX(FILTER_BUFFER_BYTES, ATTENUATE_BUFFER_BYTES);
    sluice_buffers_end = .;
  } > scratchpad

  /DISCARD/ : { *(.eh_frame) }
}
