/* Turns on the float and vector units, calls main and reports its result through tohost. */
  .section .text.start, "ax"
  .globl _start
_start:
  li t0, 0x2200
  csrs mstatus, t0
  la sp, stack_top
  call main
  slli a0, a0, 1
  ori a0, a0, 1
  sw a0, tohost, t0
1:
  j 1b

  .data
  .balign 4
  .globl tohost
tohost:
  .word 0
