// A validated bare-metal RV32 program.
#pragma once

#include "sim/Device.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"

#include <memory>
#include <optional>
#include <vector>

namespace sluice::sim {

class Program {
public:
  struct Segment {
    uint32_t address = 0;       ///< The load (physical) address.
    uint32_t memoryBytes = 0;   ///< At least `bytes.size()`; the rest is zero.
    std::vector<uint8_t> bytes; ///< The part that the file holds.
  };

  struct Symbol {
    uint32_t address = 0;
    uint32_t bytes = 0;
  };

  /// An error reads `name: error: cause`.
  static llvm::Expected<Program> fromFile(llvm::StringRef path);
  static llvm::Expected<Program> fromBytes(llvm::ArrayRef<uint8_t> elf, llvm::StringRef name);

  llvm::ArrayRef<Segment> segments() const { return loadable; }
  uint32_t entry() const { return entryAddress; }
  uint32_t tohost() const { return symbols.lookup("tohost").address; }
  std::optional<Symbol> symbol(llvm::StringRef symbolName) const;

  /// `file:line:column` of the instruction at `address`, or nothing without a line table.
  std::optional<std::string> sourceLine(uint32_t address) const;

  /// The name of the function that holds `address`, or else of the last label before it.
  std::string functionAt(uint32_t address) const;

  /// Writes the segments to `device`, after checking that all of them fit `target`'s memories.
  llvm::Error loadInto(Device &device, const Target &target) const;

  /// A request that runs this program.
  RunRequest request(uint64_t cycleLimit = 0) const { return {entry(), tohost(), cycleLimit, {}}; }

private:
  struct Image;

  llvm::Error refuse(const llvm::Twine &cause) const;
  llvm::Error parse();

  std::string name;
  std::shared_ptr<Image> image;
  std::vector<Segment> loadable;
  llvm::StringMap<Symbol> symbols;
  uint32_t entryAddress = 0;
};

} // namespace sluice::sim
