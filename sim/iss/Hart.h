// The architectural state of the core, and the loop that runs instructions on it.
#pragma once

#include "sim/iss/DmaEngine.h"
#include "sim/iss/Float.h"
#include "sim/iss/Instruction.h"
#include "sim/iss/VectorType.h"
#include "sim/iss/XdmaUnit.h"
#include "sim/verilator/ControlRegisters.h"

#include <cstring>

namespace sluice::iss {

using control::Cause;

namespace csr {
constexpr uint32_t fflags = 0x001, frm = 0x002, fcsr = 0x003, vstart = 0x008, vxsat = 0x009,
                   vxrm = 0x00a, vcsr = 0x00f, mstatus = 0x300, misa = 0x301, mie = 0x304,
                   mtvec = 0x305, mstatush = 0x310, mscratch = 0x340, mepc = 0x341, mcause = 0x342,
                   mtval = 0x343, mip = 0x344, mcycle = 0xb00, minstret = 0xb02, mcycleh = 0xb80,
                   minstreth = 0xb82, cycle = 0xc00, instret = 0xc02, vl = 0xc20, vtype = 0xc21,
                   vlenb = 0xc22, cycleh = 0xc80, instreth = 0xc82, mvendorid = 0xf11,
                   marchid = 0xf12, mimpid = 0xf13, mhartid = 0xf14;

/// Empty for a register that the device does not have.
llvm::StringRef name(uint32_t number);
constexpr bool isReadOnly(uint32_t number) { return number >> 10 == 3; }
} // namespace csr

/// The cause of a stop that only the simulator makes.
constexpr uint32_t sanitizerCause = 32;

/// What one instruction did.
struct Effects {
  struct Trap {
    uint32_t cause = 0, value = 0;
    bool operator==(const Trap &) const = default;
  };
  struct ScalarWrite {
    sim::RegisterFile file = sim::RegisterFile::Integer;
    uint32_t index = 0, value = 0;
    bool operator==(const ScalarWrite &) const = default;
  };
  struct Element {
    uint32_t address = 0, bytes = 0, value = 0;
  };

  uint32_t pc = 0;
  Instruction instruction;
  std::optional<Trap> trap;
  std::optional<ScalarWrite> scalar;
  uint32_t firstVector = 0, endVector = 0; ///< The vector registers written.
  llvm::SmallVector<uint32_t, 2> csrs;     ///< The CSRs written.
  llvm::SmallVector<Element, 1> loads, stores;
  std::optional<sim::Transfer> transfer;
};

/// The control and status registers, and what else each run starts afresh.
struct ControlState {
  uint32_t vl = 0, vstart = 0, vxrm = 0, vxsat = 0, frm = 0;
  VectorType vtype;
  FloatUnit fp;
  bool floatEnabled = true, vectorEnabled = true;
  bool interruptsEnabled = false, interruptsWereEnabled = false;
  uint32_t mtvec = 0, mscratch = 0, mepc = 0, mcause = 0, mtval = 0;
  uint64_t steps = 0; ///< Instructions that retired or trapped.
  uint64_t traps = 0, directAccesses = 0;
  /// A transfer that must take more cycles than this ends the run as timed out.
  uint64_t transferLimit = UINT64_MAX;

  /// How the run ended, in the terms of the control port.
  struct Stop {
    std::optional<uint32_t> cause; ///< Nothing where the program ended by itself.
    uint32_t value = 0;            ///< What it stored to `tohost`, or else as `mtval`.
    uint32_t tag = 0;
  } stop;
};

class Hart : public ControlState {
public:
  Hart(const Target &target, const sim::DeviceOptions &options);

  void start(const sim::RunRequest &request);
  /// Runs until the device stops, or for `budget` instructions.
  void run(uint64_t budget);
  /// Runs one instruction and records what it did.
  Effects step();
  bool isStopped() const { return outcome.has_value(); }
  /// How the run ended; only once it has.
  sim::RunResult result() const;

  llvm::Error hostWrite(uint32_t address, llvm::ArrayRef<uint8_t> bytes);
  llvm::Error hostRead(uint32_t address, llvm::MutableArrayRef<uint8_t> bytes) const;

  /// The address, disassembly and source line of an instruction.
  std::string describe(uint32_t address) const;

  // What instructions are made of.

  void setX(uint32_t index, uint32_t value) {
    if (index)
      setScalar(sim::RegisterFile::Integer, x, index, value);
  }
  void setF(uint32_t index, uint32_t value) {
    setScalar(sim::RegisterFile::Float, f, index, value);
  }
  uint8_t *v(uint32_t index) { return vectorRegisters.data() + size_t{index} * registerBytes; }
  void wroteVector(uint32_t first, size_t bytes) {
    if (effects && bytes) {
      effects->firstVector = first;
      effects->endVector = first + (bytes + registerBytes - 1) / registerBytes;
    }
  }

  /// Both are false where the access is misaligned or not all in one memory.
  bool read(const Access &access, void *to) { return move<false>(access, to); }
  bool write(const Access &access, const void *from) { return move<true>(access, from); }
  /// Nothing after a trap.
  std::optional<uint32_t> loadScalar(uint32_t address, uint32_t bytes) {
    uint32_t value = 0;
    return read({address, bytes, bytes}, &value) ? value : loadOutsideMemory(address, bytes);
  }
  void storeScalar(uint32_t address, uint32_t bytes, uint32_t value) {
    if (!write({address, bytes, bytes}, &value))
      storeOutsideMemory(address, bytes, value);
    else if (address == tohost && bytes == 4 && value) [[unlikely]]
      finish(value);
  }

  /// Nothing for a register that the device does not have, or whose unit is off.
  std::optional<uint32_t> readCsr(uint32_t number) const;
  void writeCsr(uint32_t number, uint32_t value);

  /// Whether the transfer may start. Otherwise the device has stopped.
  bool admitTransfer(const sim::Transfer &transfer, const Report &flaw);

  /// False after a trap.
  bool jump(uint32_t address);
  void raise(Cause cause, uint32_t value);
  void illegal(Instruction instruction) { raise(Cause::IllegalInstruction, instruction.word); }
  /// Stops the device, blaming the current instruction.
  void fault(const llvm::Twine &words, uint32_t cause, uint32_t value = 0, uint32_t tag = 0);

  const Target target;
  const uint32_t registerBytes;
  Memory memory;
  std::optional<Sanitizer> sanitizer;
  DmaEngine dma;
  XdmaUnit xdma;

  uint32_t pc = 0, nextPc = 0;
  std::array<uint32_t, 32> x{}, f{};
  std::vector<uint8_t> vectorRegisters;
  /// Room for a register group each: an instruction's results, and its scalar operand repeated.
  std::vector<uint8_t> results, broadcast;

  /// What another model read where the value depends on timing: a counter or a tag's count.
  std::optional<uint32_t> timedValue;
  /// Makes `vfredusum` add in element order, as other implementations do, not in the device's.
  bool sumsInElementOrder = false;

private:
  void setScalar(sim::RegisterFile file, std::array<uint32_t, 32> &registers, uint32_t index,
                 uint32_t value) {
    registers[index] = value;
    if (effects) [[unlikely]]
      effects->scalar = {file, index, value};
  }

  template <bool IsStore, typename Data>
  [[gnu::always_inline]] bool move(const Access &access, Data *data) {
    uint8_t *bytes = memory.find(access.address, access.bytes);
    if (!bytes || access.address & (access.elementBytes - 1)) [[unlikely]]
      return false;
    if constexpr (IsStore)
      std::memcpy(bytes, data, access.bytes);
    else
      std::memcpy(data, bytes, access.bytes);
    if (sanitizer || effects || isInDram(access.address)) [[unlikely]]
      observe(access, IsStore, bytes);
    return true;
  }

  bool isInDram(uint32_t address) const { return address - target.dram.base < target.dram.bytes; }
  void observe(Access access, bool isStore, const uint8_t *bytes);
  void record(const Access &access, bool isStore, const void *bytes);
  bool reachesDmaRegister(uint32_t address, uint32_t bytes, Cause misaligned, Cause unmapped);
  std::optional<uint32_t> loadOutsideMemory(uint32_t address, uint32_t bytes);
  void storeOutsideMemory(uint32_t address, uint32_t bytes, uint32_t value);
  bool objects(const Report &sanitizerReport);
  Decoded decode(Instruction instruction) const;
  void timeOut();
  void execute();
  void finish(uint32_t value);

  const sim::Program *program;
  const uint8_t *code;
  std::vector<Decoded> cache;
  Effects *effects = nullptr;
  uint32_t tohost = 0;
  uint64_t stepLimit = 0;
  std::optional<sim::RunResult> outcome;
};

} // namespace sluice::iss
