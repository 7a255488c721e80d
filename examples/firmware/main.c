/* Streams blocks through two kernels, and compares every sample with plain C. */
#include "attenuate.h"
#include "filter.h"

enum { BLOCK = 256, BLOCKS = 4, TAPS = 16 };
enum { PASSED, CALL_FAILED, WRONG_SAMPLE, WRONG_PEAK, MISUSE_ACCEPTED };

#define IN_DRAM __attribute__((section(".bss.sluice_dram")))

static IN_DRAM int16_t input[BLOCKS * BLOCK], output[BLOCK], taps[TAPS];

/* The firmware's own copies, which the linker script puts in the scratchpad. */
static int16_t signal[BLOCKS * BLOCK], weights[TAPS];

static int16_t filtered(int at) {
  int32_t sum = 0;
  for (int t = 0; t < TAPS && t <= at; ++t)
    sum += weights[t] * signal[at - t];
  sum >>= 15;
  return (int16_t)(sum < INT16_MIN ? INT16_MIN : sum > INT16_MAX ? INT16_MAX : sum);
}

static int process(int first) {
  int16_t peak, expectedPeak = INT16_MIN;
  if (filter(input + first, taps, output) != SLUICE_OK ||
      attenuate(output, BLOCK, output, BLOCK, &peak) != SLUICE_OK)
    return CALL_FAILED;
  for (int i = 0; i < BLOCK; ++i) {
    int16_t expected = filtered(first + i);
    if (output[i] != expected >> 1)
      return WRONG_SAMPLE;
    if (expected > expectedPeak)
      expectedPeak = expected;
  }
  return peak == expectedPeak ? PASSED : WRONG_PEAK;
}

int main(void) {
  uint32_t noise = 1;
  for (int i = 0; i < BLOCKS * BLOCK; ++i) {
    noise = noise * 1664525 + 1013904223;
    input[i] = signal[i] = (int16_t)(noise >> 16);
  }
  for (int t = 0; t < TAPS; ++t)
    taps[t] = weights[t] = (int16_t)(6000 - 300 * t);

  /* A refused call changes nothing. Only `attenuate` is compiled with --in-place. */
  int16_t peak;
  if (filter(input, taps, input + BLOCK - 1) != SLUICE_ARRAYS_OVERLAP ||
      attenuate(input, BLOCK, output, BLOCK, &peak) != SLUICE_ARRAYS_DIFFER)
    return MISUSE_ACCEPTED;

  int status = PASSED;
  for (int block = 0; block < BLOCKS && status == PASSED; ++block)
    status = process(block * BLOCK);
  return status;
}
