#include "sim/iss/CommitLog.h"

#include "llvm/Support/Format.h"

using namespace llvm;

namespace sluice::iss {

Expected<std::unique_ptr<CommitLog>> CommitLog::open(StringRef path) {
  if (path.empty())
    return nullptr;
  std::error_code error;
  std::unique_ptr<CommitLog> log(new CommitLog(path, error));
  if (error)
    return createStringError(path + ": error: cannot write the trace: " + error.message());
  return log;
}

static FormattedNumber hex(uint32_t value, unsigned bytes = 4) {
  return format_hex(value, 2 + 2 * bytes);
}

void CommitLog::writeVectorRegisters(const Effects &effects, Hart &hart) {
  int groupLog = hart.vtype.groupLog();
  out << " e" << (8 << hart.vtype.elementLog()) << (groupLog < 0 ? " mf" : " m")
      << (1 << std::abs(groupLog)) << " l" << hart.vl;
  for (uint32_t index = effects.firstVector; index < effects.endVector; ++index) {
    out << format(" v%-2u 0x", index);
    for (uint8_t byte : reverse(ArrayRef(hart.v(index), hart.registerBytes)))
      out << format_hex_no_prefix(byte, 2);
  }
}

void CommitLog::write(const Effects &effects, Hart &hart) {
  if (effects.trap)
    return;
  out << "core   0: 3 " << hex(effects.pc) << " (" << hex(effects.instruction.word) << ")";
  if (const auto &scalar = effects.scalar)
    out << format(" %c%-2u ", scalar->file == sim::RegisterFile::Float ? 'f' : 'x', scalar->index)
        << hex(scalar->value);
  if (effects.firstVector != effects.endVector)
    writeVectorRegisters(effects, hart);
  for (uint32_t number : effects.csrs)
    out << " c" << number << "_" << csr::name(number) << " " << hex(*hart.readCsr(number));
  for (const Effects::Element &load : effects.loads)
    out << " mem " << hex(load.address);
  for (const Effects::Element &store : effects.stores)
    out << " mem " << hex(store.address) << " " << hex(store.value, store.bytes);
  out << "\n";
}

void CommitLog::flush(sim::RunResult &result) {
  out.flush();
  if (!out.has_error())
    return;
  result.status = sim::RunResult::Status::Faulted;
  result.fault = "cannot write the trace " + path + ": " + out.error().message();
  out.clear_error();
}

} // namespace sluice::iss
