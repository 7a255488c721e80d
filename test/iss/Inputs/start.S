# Calls main on a stack of its own, and reports what it returns through tohost.
        .text
        .globl _start
_start: la      sp, stack_top
        .option push
        .option norelax
        la      gp, __global_pointer$
        .option pop
        call    main
        slli    a0, a0, 1
        ori     a0, a0, 1
        sw      a0, tohost, t0
1:      j       1b

        .data
        .balign 4
        .globl tohost
tohost: .word   0

        .section .stack, "aw", @nobits
        .balign 16
        .space  4096
stack_top:
