/* Runs one kernel as a Linux process: the arrays come from standard input and go to standard
   output, followed by the results. Transfers are plain copies that check the engine's limits.
   ARRAY_BYTES, CALL and the limits come from the command line. */
#include "kernel.h"

#define TEXT(value) #value
#define AREA(name, bytes)                                                                          \
  __asm__(".pushsection .bss\n.balign 64\n.globl " #name ", " #name "_end\n" #name                 \
          ": .zero " TEXT(bytes) "\n" #name "_end:\n.popsection")
AREA(sluice_buffers, BUFFER_BYTES);
AREA(sluice_workspace, WORKSPACE_BYTES);

enum { READ = 63, WRITE = 64, EXIT = 93, BAD_TRANSFER = 100 };

static char arrays[ARRAY_BYTES] __attribute__((aligned(64)));

static long systemCall(long number, long first, void *second, long third) {
  register long a0 __asm__("a0") = first, a2 __asm__("a2") = third, a7 __asm__("a7") = number;
  register void *a1 __asm__("a1") = second;
  __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a7) : "memory");
  return a0;
}

static void require(int condition) {
  if (!condition)
    systemCall(EXIT, BAD_TRANSFER, 0, 0);
}

static void checkLevel(uint32_t count, int32_t toStride, int32_t fromStride) {
  require(count >= 1 && count <= MAX_COUNT);
  require(__builtin_abs(toStride) <= MAX_STRIDE && __builtin_abs(fromStride) <= MAX_STRIDE);
}

void sluice_dma_start_1d(uint32_t tag, void *to, const void *from, uint32_t bytes) {
  require(tag < TAGS && bytes >= 1 && bytes <= MAX_ROW_BYTES);
  require(((uintptr_t)to | (uintptr_t)from | bytes) % ALIGNMENT == 0);
  for (uint32_t at = 0; at < bytes; ++at)
    ((volatile char *)to)[at] = ((const char *)from)[at];
}

void sluice_dma_start_2d(uint32_t tag, void *to, const void *from, uint32_t bytes, uint32_t count,
                         int32_t toStride, int32_t fromStride) {
  require(RANK >= 2);
  checkLevel(count, toStride, fromStride);
  for (int32_t n = 0; n < (int32_t)count; ++n)
    sluice_dma_start_1d(tag, (char *)to + n * toStride, (const char *)from + n * fromStride, bytes);
}

void sluice_dma_start_3d(uint32_t tag, void *to, const void *from, uint32_t bytes, uint32_t count1,
                         int32_t toStride1, int32_t fromStride1, uint32_t count2, int32_t toStride2,
                         int32_t fromStride2) {
  require(RANK >= 3);
  checkLevel(count2, toStride2, fromStride2);
  for (int32_t n = 0; n < (int32_t)count2; ++n)
    sluice_dma_start_2d(tag, (char *)to + n * toStride2, (const char *)from + n * fromStride2,
                        bytes, count1, toStride1, fromStride1);
}

void sluice_dma_wait(uint32_t tag) { require(tag < TAGS); }

static void moveArrays(long direction, long file) {
  for (long done = 0, step = 1; done < ARRAY_BYTES && step > 0; done += step)
    step = systemCall(direction, file, arrays + done, ARRAY_BYTES - done);
}

void _start(void) {
  moveArrays(READ, 0);
  int status = CALL;
  moveArrays(WRITE, 1);
  systemCall(EXIT, status, 0, 0);
}
