// Vector compute loops that run unchanged on the device and as a Linux process under QEMU.
// PROGRAM names one of them, and REPEATS says how often it runs.
#include <riscv_vector.h>
#include <stdint.h>

enum { size = 4096, side = 64, taps = 16 };

float floatsA[size], floatsB[size], floatsOut[size];
int16_t shorts[size + taps], shortsOut[size];
uint8_t pixels[size + 2], pixelsOut[size];
volatile uint32_t tohost;

#define STRIPS(count, type)                                                                        \
  for (size_t at = 0, vl; (vl = __riscv_vsetvl_##type((count) - at)); at += vl)

void matmul(void) {
  for (int row = 0; row < side; row += 2) {
    STRIPS(side, e32m4) {
      vfloat32m4_t upper = __riscv_vfmv_v_f_f32m4(0, vl), lower = upper;
      for (int k = 0; k < side; ++k) {
        vfloat32m4_t b = __riscv_vle32_v_f32m4(&floatsB[k * side + at], vl);
        upper = __riscv_vfmacc(upper, floatsA[row * side + k], b, vl);
        lower = __riscv_vfmacc(lower, floatsA[(row + 1) * side + k], b, vl);
      }
      __riscv_vse32(&floatsOut[row * side + at], upper, vl);
      __riscv_vse32(&floatsOut[(row + 1) * side + at], lower, vl);
    }
  }
}

// Arithmetic alone: eight multiply-adds for each load.
void polynomial(void) {
  STRIPS(size, e32m4) {
    vfloat32m4_t x = __riscv_vle32_v_f32m4(&floatsA[at], vl), sum = x;
    for (int term = 0; term < 8; ++term)
      sum = __riscv_vfmadd(sum, x, __riscv_vfmv_v_f_f32m4(floatsB[term], vl), vl);
    __riscv_vse32(&floatsOut[at], sum, vl);
  }
}

void dot(void) {
  vfloat32m1_t sum = __riscv_vfmv_s_f_f32m1(0, 1);
  STRIPS(size, e32m4) {
    vfloat32m4_t a = __riscv_vle32_v_f32m4(&floatsA[at], vl);
    vfloat32m4_t b = __riscv_vle32_v_f32m4(&floatsB[at], vl);
    sum = __riscv_vfredusum(__riscv_vfmul(a, b, vl), sum, vl);
  }
  floatsOut[0] = __riscv_vfmv_f(sum);
}

void fir_q15(void) {
  STRIPS(size, e16m2) {
    vint32m4_t sum = __riscv_vmv_v_x_i32m4(0, vl);
    for (int tap = 0; tap < taps; ++tap)
      sum = __riscv_vwmacc(sum, shorts[tap], __riscv_vle16_v_i16m2(&shorts[at + tap], vl), vl);
    __riscv_vse16(&shortsOut[at], __riscv_vnclip(sum, 15, __RISCV_VXRM_RNU, vl), vl);
  }
}

void edges_u8(void) {
  STRIPS(size, e8m2) {
    vuint8m2_t left = __riscv_vle8_v_u8m2(&pixels[at], vl);
    vuint8m2_t right = __riscv_vle8_v_u8m2(&pixels[at + 2], vl);
    vuint8m2_t step =
        __riscv_vsub(__riscv_vmaxu(left, right, vl), __riscv_vminu(left, right, vl), vl);
    vbool4_t isFlat = __riscv_vmsltu(step, 64, vl);
    __riscv_vse8(&pixelsOut[at], __riscv_vmerge(__riscv_vsaddu(step, step, vl), 0, isFlat, vl), vl);
  }
}

void run(void) {
  uint32_t state = 1;
  for (int at = 0; at < size; ++at) {
    state = state * 1664525 + 1013904223;
    floatsA[at] = (int32_t)state * 0x1p-31f;
    floatsB[at] = (int32_t)(state * state) * 0x1p-31f;
    shorts[at] = (int16_t)(state >> 16);
    pixels[at] = state >> 24;
  }
  for (int repeat = 0; repeat < REPEATS; ++repeat) {
    PROGRAM();
    __asm__ volatile("" ::: "memory");
  }
  tohost = 1;
}

// The device stops at the store to `tohost`, and Linux goes on to `exit`.
__attribute__((naked)) void _start(void) {
  __asm__("la sp, stackTop\n call run\n li a0, 0\n li a7, 93\n ecall\n"
          ".pushsection .bss\n .balign 16\n .space 1024\n stackTop:\n .popsection");
}
