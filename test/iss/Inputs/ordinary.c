// Ordinary C with the C library, soft doubles and loops that clang vectorizes. Returns the number
// of the first check that fails.
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { count = 37 };

// Volatile, so that nothing is worked out at compile time.
static volatile int length = count;
static volatile float two = 2.0f;
static volatile uint64_t large = 0xfedcba9876543210;
static const char *volatile digits = "123456789";

static int16_t samples[count];
static float halves[count];

static int compare(const void *a, const void *b) {
  return *(const int16_t *)a - *(const int16_t *)b;
}

static uint32_t crc32(const char *text) {
  uint32_t crc = ~0u;
  for (size_t at = 0; at < strlen(text); ++at) {
    crc ^= (uint8_t)text[at];
    for (int bit = 0; bit < 8; ++bit)
      crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc;
}

int main(void) {
  int n = length;
  for (int i = 0; i < n; ++i)
    samples[i] = (int16_t)(i * 10 % count - 18);
  qsort(samples, n, sizeof *samples, compare);

  int32_t squares = 0;
  for (int i = 0; i < n; ++i) {
    squares += samples[i] * samples[i];
    halves[i] = samples[i] / two;
  }
  if (samples[0] != -18 || samples[20] != 2 || squares != 4218)
    return 1;
  if (halves[1] != -8.5f || halves[36] != 9.0f)
    return 2;
  if (crc32(digits) != 0xcbf43926)
    return 3;
  if (large / (uint64_t)n != 0xfedcba9876543210 / count)
    return 4;
  if (sqrtf(two) != 1.41421356f || fabsf(sinf(two) - 0.90929743f) > 1e-6f)
    return 5;
  if ((double)two / 3.0 != 0.6666666666666666)
    return 6;
  return 0;
}
