#include "target/Launch.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"

namespace sluice {

namespace endian = llvm::support::endian;

static constexpr uint32_t wordBytes = 4, scalarSlotBytes = 8;

uint32_t ScalarType::bytes() const { return llvm::PowerOf2Ceil(llvm::divideCeil(bits, 8)); }

unsigned Parameter::dynamicWords() const {
  return llvm::count(sizes, dynamic) + (offset == dynamic) + llvm::count(strides, dynamic);
}

std::string describeFailure(uint32_t code) {
  switch (static_cast<KernelFailure>(code)) {
  case KernelFailure::WorkspaceFull:
    return "the kernel's temporary arrays do not fit in its DRAM workspace";
  case KernelFailure::AssertionFailed:
    return "an assertion in the kernel failed";
  case KernelFailure::ArraysOverlap:
    return "two array arguments overlap";
  case KernelFailure::BuffersFull:
    return "the kernel's buffers do not fit in the scratchpad area that was set aside";
  case KernelFailure::ArgumentTooLarge:
    return "an integer argument is past its limit";
  case KernelFailure::ArraysDiffer:
    return "the kernel works in place, and was given two different arrays";
  }
  return "failure code " + std::to_string(code);
}

BlockLayout::BlockLayout(const Signature &signature) : bytes(wordBytes) {
  auto place = [&](uint32_t size, uint32_t alignment) {
    bytes = llvm::alignTo(bytes, alignment) + size;
    return bytes - size;
  };
  for (const Parameter &parameter : signature.parameters)
    parameters.push_back(parameter.isArray
                             ? place(wordBytes * (1 + parameter.dynamicWords()), wordBytes)
                             : place(scalarSlotBytes, scalarSlotBytes));
  results.resize(signature.results.size());
  for (uint32_t &offset : results)
    offset = place(scalarSlotBytes, scalarSlotBytes);
}

std::vector<uint8_t> Launch::fillBlock(llvm::ArrayRef<Argument> arguments) const {
  BlockLayout layout(signature);
  std::vector<uint8_t> bytes(layout.bytes);
  for (auto [parameter, argument, offset] :
       llvm::zip_equal(signature.parameters, arguments, layout.parameters)) {
    uint8_t *next = &bytes[offset];
    if (!parameter.isArray) {
      endian::write64le(next, argument.bits);
      continue;
    }
    auto passDynamic = [&](llvm::ArrayRef<int64_t> declared, llvm::ArrayRef<int64_t> given) {
      for (auto [entry, value] : llvm::zip(declared, given))
        if (entry == Parameter::dynamic)
          endian::write32le(next += wordBytes, value);
    };
    endian::write32le(next, argument.address);
    passDynamic(parameter.sizes, argument.sizes);
    passDynamic(parameter.offset, argument.offset);
    passDynamic(parameter.strides, argument.strides);
  }
  return bytes;
}

std::vector<uint64_t> Launch::readResults(llvm::ArrayRef<uint8_t> blockBytes) const {
  BlockLayout layout(signature);
  std::vector<uint64_t> values;
  for (auto [type, offset] : llvm::zip_equal(signature.results, layout.results))
    if (uint64_t slot = endian::read64le(&blockBytes[offset]); type.kind == ScalarType::Kind::Index)
      values.push_back(llvm::SignExtend64<32>(slot));
    else
      values.push_back(slot & llvm::maskTrailingOnes<uint64_t>(type.bits));
  return values;
}

} // namespace sluice
