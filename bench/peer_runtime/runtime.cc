// What a kernel from another compiler needs to run on the device. It is linked as bitcode.
#include <stddef.h>
#include <stdint.h>

#if RETURNS
using Result = float;
#else
using Result = void;
#endif

extern "C" {
// The launch block. `sluice sim` leaves these addresses in it, and `sluice check` gives its own.
[[gnu::section(".launch")]] volatile uint32_t tohost[16] = {0, ADDRESSES};
Result kernel(PARAMETERS);
}

namespace {

template <typename... Pointers>
Result call(Pointers... given) {
  if constexpr (sizeof...(given) < ARRAYS)
    return call(given..., reinterpret_cast<void *>(tohost[1 + sizeof...(given)]));
  else
    return kernel(given...);
}

} // namespace

extern "C" {

[[gnu::used]] void launch() {
#if RETURNS
  tohost[(ARRAYS + 2) / 2 * 2] = __builtin_bit_cast(uint32_t, call());
#else
  call();
#endif
  asm volatile("fence iorw, iorw" ::: "memory");
  for (;;)
    tohost[0] = 1;
}

[[gnu::naked]] void _start() { asm("li t0, 0x2200; csrs mstatus, t0; la sp, sluice_buffers; j launch"); }

// These loops become vector code, which the C library's are not.
void *memset(void *to, int value, size_t bytes) {
  for (size_t at = 0; at < bytes; ++at)
    static_cast<char *>(to)[at] = value;
  return to;
}

void *memcpy(void *__restrict to, const void *__restrict from, size_t bytes) {
  for (size_t at = 0; at < bytes; ++at)
    static_cast<char *>(to)[at] = static_cast<const char *>(from)[at];
  return to;
}

} // extern "C"
