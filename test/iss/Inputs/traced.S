        .text
        .globl main
main:   lui     a1, 0x20000
        li      a2, 0x7b
        sb      a2, 9(a1)
        lbu     a3, 9(a1)
        fcvt.s.w ft1, a3
        fsqrt.s ft2, ft1
        vsetivli zero, 2, e16, mf2, tu, mu
        vmv.v.x v3, a2
        li      a0, 0
        ret
