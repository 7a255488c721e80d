// What a kernel from another compiler needs to run on the device: a start, a heap in the scratchpad
// and the DMA engine. It is linked as bitcode, so that a transfer costs only its stores.
#include "target/DmaRegisters.h"

#include <stddef.h>

namespace dma = sluice::dma;

#if RETURNS
using Result = float;
#else
using Result = void;
#endif

extern "C" {
// The launch block. `sluice sim` leaves these addresses in it, and `sluice check` gives its own.
[[gnu::section(".launch")]] volatile uint32_t tohost[16] = {0, ADDRESSES};
extern char heapStart[], heapEnd[];
Result kernel(PARAMETERS);
}

namespace {

constexpr uint32_t passed = 1, heapFull = 3; // As `KernelFailure::WorkspaceFull`.

struct Block {
  Block *below;
  char *end;
  bool isFree;
};
Block *top = nullptr;

[[noreturn]] void finish(uint32_t code) {
  for (;;)
    tohost[0] = code;
}

volatile uint32_t &engine(uint32_t offset) {
  return *reinterpret_cast<volatile uint32_t *>(DMA_BASE + offset);
}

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
  finish(passed);
}

[[gnu::naked]] void _start() { asm("li t0, 0x2200; csrs mstatus, t0; la sp, stackTop; j launch"); }

[[gnu::noinline, gnu::malloc]] void *allocate(size_t bytes) {
  auto *block = reinterpret_cast<Block *>(top ? top->end : heapStart);
  char *end = reinterpret_cast<char *>(block + 1) + (bytes + 3) / 4 * 4;
  if (end > heapEnd)
    finish(heapFull);
  *block = {top, end, false};
  top = block;
  return block + 1;
}

[[gnu::noinline]] void release(void *memory) {
  (static_cast<Block *>(memory) - 1)->isFree = true;
  while (top && top->isFree)
    top = top->below;
}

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

[[gnu::always_inline]] void start_transfer(uint32_t source, uint32_t destination, uint32_t bytes,
                                           uint32_t rowBytes, uint32_t sourceStride,
                                           uint32_t destinationStride, uint32_t tag) {
  bool isOneRow = bytes == rowBytes;
  engine(dma::source) = source;
  engine(dma::destination) = destination;
  engine(dma::rowBytes) = rowBytes;
  if (!isOneRow) {
    engine(dma::count1) = bytes / rowBytes;
    engine(dma::sourceStride1) = sourceStride;
    engine(dma::destinationStride1) = destinationStride;
  }
  asm volatile("fence iorw, iorw" ::: "memory");
  engine(isOneRow ? dma::start1d : dma::start2d) = tag;
}

[[gnu::always_inline]] void wait_for_transfer(uint32_t tag) {
  [[maybe_unused]] uint32_t zero = engine(dma::tagWait + 4 * tag);
  asm volatile("" ::: "memory");
}

} // extern "C"
