// The instruction-set simulator behind the control port's registers. It is loosely timed, with a
// cycle for each instruction and each beat of a transfer, and reaches DRAM by a direct pointer.
#include "sim/iss/Hart.h"
#include "sim/systemc/DeviceModule.h"

#include "llvm/Support/Endian.h"

namespace sluice::systemc {
namespace {

using llvm::support::endian::read32le;
using llvm::support::endian::write32le;

class IssModule final : public DeviceModule {
public:
  SC_HAS_PROCESS(IssModule);
  IssModule(const sc_core::sc_module_name &name, const Target &target,
            const sim::DeviceOptions &options, const Time &period)
      : DeviceModule(name, period), hart(target, options) {
    SC_THREAD(execute);
    set_stack_size(threadStackBytes);
    SC_METHOD(driveInterrupt);
    sensitive << interruptChanged;
  }

  std::string diagnosis() const override {
    bool faulted = status & control::Faulted && hart.stop.cause != control::Watchdog;
    return faulted ? hart.result().fault : "";
  }

private:
  static constexpr uint64_t quantum = 1000; ///< Instructions between two synchronisations.

  void driveInterrupt() { interrupt.write(interrupting); }
  void setInterrupt(bool level) {
    interrupting = level;
    interruptChanged.notify();
  }

  void revokePointer(sc_dt::uint64, sc_dt::uint64) override { hasPointer = false; }

  bool acquirePointer() {
    const MemoryRegion &wanted = hart.target.dram;
    Payload request;
    request.set_write();
    request.set_address(wanted.base);
    tlm::tlm_dmi region;
    if (!dram->get_direct_mem_ptr(request, region) || !region.is_read_write_allowed() ||
        region.get_start_address() > wanted.base ||
        region.get_end_address() < uint64_t{wanted.base} + wanted.bytes - 1)
      return false;
    hart.memory.shareDram(region.get_dmi_ptr() + (wanted.base - region.get_start_address()));
    return hasPointer = true;
  }

  uint64_t beats() const { return hart.dma.bytesMoved() / hart.target.dram.bytesPerCycle; }
  uint64_t cycles() const { return hart.steps + beats(); }

  void execute() {
    for (;;) {
      bool halted = status & control::Halted;
      if (!(status & control::Running) || (halted && !stepWanted && !hart.isStopped())) {
        wait(commanded);
        continue;
      }
      if (!hasPointer && !acquirePointer())
        hart.fault("the instruction-set simulator needs a direct pointer to all of DRAM",
                   control::AccessBusError, hart.target.dram.base);
      uint64_t before = cycles();
      hart.run(halted ? 1 : quantum);
      stepWanted = false;
      wait(period * double(cycles() - before));
      if (hart.isStopped()) {
        status = control::Done | (hart.stop.cause ? control::Faulted : 0);
        setInterrupt(true);
      }
    }
  }

  void command(uint32_t bits) {
    if (bits & control::Acknowledge)
      setInterrupt(false);
    if (bits & control::Start && !(status & control::Running)) {
      hart.start(request);
      status = control::Running;
      setInterrupt(false);
    }
    if (!(status & control::Running))
      return;
    if (bits & control::Halt)
      status |= control::Halted;
    if (bits & control::Resume)
      status &= ~control::Halted;
    stepWanted |= bits & control::Step && status & control::Halted;
    if (bits & control::Abort)
      hart.fault("aborted", control::Aborted);
    commanded.notify();
  }

  bool writeRegister(uint32_t offset, uint32_t value) {
    switch (offset) {
    case control::bootAddress:
      request.entry = value & ~3U;
      return true;
    case control::tohostAddress:
      request.tohost = value;
      return true;
    case control::watchdog:
      request.cycleLimit = llvm::Make_64(llvm::Hi_32(request.cycleLimit), value);
      return true;
    case control::watchdog + 4:
      request.cycleLimit = llvm::Make_64(value, llvm::Lo_32(request.cycleLimit));
      return true;
    case control::command:
      command(value);
      return true;
    default:
      return false;
    }
  }

  uint64_t counter(uint32_t index) const {
    switch (index) {
    case control::Cycles:
      return cycles();
    case control::Instructions:
      return hart.steps - hart.traps;
    case control::DmaBytes:
      return hart.dma.bytesMoved();
    case control::DirectAccesses:
      return hart.directAccesses;
    case control::BusBeats:
      return beats();
    default:
      return 0;
    }
  }

  std::optional<uint32_t> readRegister(uint32_t offset) const {
    if (uint32_t index = (offset - control::counters) / 8; index < control::CounterCount)
      return counter(index) >> offset % 8 * 8;
    const Target &target = hart.target;
    const std::pair<uint32_t, uint32_t> values[] = {
        {control::identity, control::identityValue},
        {control::registerBits, target.vector.registerBits},
        {control::datapathBits, target.vector.datapathBits},
        {control::codeBytes, target.code.bytes},
        {control::scratchpadBytes, target.scratchpad.bytes},
        {control::banks, target.scratchpad.banks},
        {control::busBytes, target.dram.bytesPerCycle},
        {control::tags, target.dma.tags},
        {control::bootAddress, request.entry},
        {control::tohostAddress, request.tohost},
        {control::watchdog, llvm::Lo_32(request.cycleLimit)},
        {control::watchdog + 4, llvm::Hi_32(request.cycleLimit)},
        {control::command, 0},
        {control::status, status},
        {control::result, hart.stop.cause ? 0 : hart.stop.value},
        {control::pc, hart.pc},
        {control::faultCause, hart.stop.cause.value_or(0)},
        {control::faultValue, hart.stop.value},
        {control::faultTag, hart.stop.tag}};
    for (auto [known, value] : values)
      if (known == offset)
        return value;
    return std::nullopt;
  }

  bool accessRegisters(bool isWrite, uint32_t offset, llvm::MutableArrayRef<uint8_t> bytes) {
    if (offset % 4 || bytes.size() % 4)
      return false;
    for (size_t at = 0; at < bytes.size(); at += 4) {
      std::optional<uint32_t> value = readRegister(offset + at);
      if (!value || (isWrite && !writeRegister(offset + at, read32le(&bytes[at]))))
        return false;
      if (!isWrite)
        write32le(&bytes[at], *value);
    }
    return true;
  }

  bool accessControl(bool isWrite, uint32_t address,
                     llvm::MutableArrayRef<uint8_t> bytes) override {
    bool done = false;
    if (address < control::codeWindow) {
      done = accessRegisters(isWrite, address, bytes);
    } else {
      bool isCode = address < control::scratchpadWindow;
      const MemoryRegion &memory = isCode ? hart.target.code : hart.target.scratchpad;
      uint64_t at = uint64_t{memory.base} + address -
                    (isCode ? control::codeWindow : control::scratchpadWindow);
      done = memory.contains(at, bytes.size());
      if (done)
        cantFail(isWrite ? hart.hostWrite(at, bytes) : hart.hostRead(at, bytes));
    }
    wait(period * double(llvm::divideCeil(bytes.size(), 4)));
    return done;
  }

  iss::Hart hart;
  sim::RunRequest request;
  uint32_t status = 0;
  bool stepWanted = false, interrupting = false, hasPointer = false;
  sc_core::sc_event commanded, interruptChanged;
};

} // namespace

std::unique_ptr<DeviceModule> createIssModule(const char *name, const Target &target,
                                              const sim::DeviceOptions &options,
                                              const Time &period) {
  return std::make_unique<IssModule>(name, target, options, period);
}

} // namespace sluice::systemc
