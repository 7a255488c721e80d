// The device's three memories as one address space.
#pragma once

#include "target/Target.h"

#include "llvm/Support/MemAlloc.h"

#include <array>
#include <memory>

namespace sluice::iss {

/// One `T` for each byte of code memory, the scratchpad and DRAM, all zero at first. The host
/// commits only the pages that are used.
template <typename T>
class AddressSpace {
public:
  explicit AddressSpace(const Target &target)
      : banks{Bank(target.scratchpad), Bank(target.code), Bank(target.dram)} {}

  /// From now on DRAM is the caller's `cells`.
  void shareDram(T *cells) { banks.back().cells = cells; }

  /// Null unless one memory holds all of the range.
  T *find(uint32_t address, uint64_t bytes) const {
    for (const Bank &bank : banks)
      if (uint32_t offset = address - bank.region.base; offset + bytes <= bank.region.bytes)
        return bank.cells + offset;
    return nullptr;
  }

private:
  struct Bank {
    explicit Bank(MemoryRegion region)
        : region(region), owned(llvm::safe_calloc(region.bytes, sizeof(T)), std::free),
          cells(static_cast<T *>(owned.get())) {}

    MemoryRegion region;
    std::unique_ptr<void, void (*)(void *)> owned;
    T *cells;
  };

  std::array<Bank, 3> banks;
};

using Memory = AddressSpace<uint8_t>;

/// A load or store by the core.
struct Access {
  enum Kind : uint8_t { Scalar, Vector, WholeRegister };

  uint32_t address = 0;
  uint32_t bytes = 0;
  uint32_t elementBytes = 0;
  Kind kind = Scalar;
};

} // namespace sluice::iss
