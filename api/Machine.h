// A model of the device with a program in it. docs/library.md is the manual.
#pragma once

#include "api/CompiledKernel.h"
#include "sim/CreateDevice.h"

namespace sluice {

class Machine {
public:
  /// Makes the model that `options` chooses, and loads the kernel or the program into it.
  static llvm::Expected<std::unique_ptr<Machine>> load(const CompiledKernel &kernel,
                                                       sim::DeviceOptions options = {});
  static llvm::Expected<std::unique_ptr<Machine>>
  load(const sim::Program &program, const Target &target, sim::DeviceOptions options = {});

  /// Copies a plain array into DRAM as argument `index`. `sizes` may be left out where the source
  /// gives them all, or where there is only one.
  template <typename Element>
  llvm::Error setArray(unsigned index, const std::vector<Element> &values,
                       llvm::ArrayRef<int64_t> sizes = {}) {
    return placeArray(index, sizeof(Element), bytesOf(values), sizes);
  }
  /// That array as it is now.
  template <typename Element>
  llvm::Expected<std::vector<Element>> getArray(unsigned index) {
    llvm::Expected<MemoryRegion> place = placeOf(index, sizeof(Element));
    if (!place)
      return place.takeError();
    std::vector<Element> values(place->bytes / sizeof(Element));
    if (llvm::Error error = device->read(place->base, bytesOf(values)))
      return error;
    return values;
  }
  /// Gives a scalar's bits, or describes an array that the caller has put in `memory()`.
  llvm::Error setArgument(unsigned index, const Argument &argument);
  /// The bits of each scalar that the last run returned.
  llvm::Expected<std::vector<uint64_t>> results();

  /// Runs to the end: from where `step` has got to, or else from the start. A fault is no error,
  /// but a status of the result.
  llvm::Expected<sim::RunResult> run();
  /// Runs so many instructions, starting a run if there is none, and says whether it goes on.
  /// Once it does not, `run` gives its result. Needs the RTL or the simulator on its own.
  llvm::Expected<bool> step(uint64_t instructions = 1);
  /// Of the next instruction, while stepping.
  uint32_t pc() const { return nextPc; }
  /// Of the run so far, or of the last one.
  const sim::Counters &counters() const { return counted; }

  /// Reads and writes any of the device's memories.
  sim::Device &memory() { return *device; }

  /// In cycles, or in instructions of the simulator; 0 is never.
  uint64_t timeout = 100'000'000;

private:
  struct Slot {
    std::optional<Argument> argument;
    std::optional<MemoryRegion> place; ///< Where `setArray` put it.
    uint32_t room = 0;                 ///< The bytes that are set aside there.
  };

  explicit Machine(sim::Program program) : program(std::move(program)) {}

  template <typename Element>
  static llvm::MutableArrayRef<uint8_t> bytesOf(const std::vector<Element> &values) {
    static_assert(std::is_trivially_copyable_v<Element>);
    return {reinterpret_cast<uint8_t *>(const_cast<Element *>(values.data())),
            values.size() * sizeof(Element)};
  }

  llvm::Error checkPlainArray(unsigned index, size_t elementBytes) const;
  llvm::Error placeArray(unsigned index, size_t elementBytes, llvm::ArrayRef<uint8_t> bytes,
                         llvm::ArrayRef<int64_t> sizes);
  llvm::Expected<MemoryRegion> placeOf(unsigned index, size_t elementBytes) const;
  llvm::Error passArguments();

  sim::Program program;
  std::unique_ptr<sim::Device> device;
  std::optional<Launch> launch; ///< Of a kernel. Its free DRAM shrinks as arrays are placed.
  std::vector<bool> isPlainArray;
  std::vector<Slot> slots;
  bool isStepping = false, hasPassed = false;
  uint32_t nextPc = 0;
  sim::Counters counted;
};

} // namespace sluice
