// The control and status registers.
#include "sim/iss/Hart.h"

namespace sluice::iss {
namespace {

enum class Unit { Core, Float, Vector };

struct Register {
  uint32_t number;
  const char *name;
  uint32_t (*read)(const Hart &);
  void (*write)(Hart &, uint32_t) = [](Hart &, uint32_t) {};
  Unit unit = Unit::Core;
};

constexpr uint32_t statusMie = 1 << 3, statusMpie = 1 << 7, statusVs = 3 << 9, statusMpp = 3 << 11,
                   statusFs = 3 << 13, statusSd = 1U << 31;

/// A unit that is on always reads as dirty, which the specification allows.
uint32_t readStatus(const Hart &h) {
  return statusMpp | (h.interruptsEnabled ? statusMie : 0) |
         (h.interruptsWereEnabled ? statusMpie : 0) | (h.floatEnabled ? statusFs | statusSd : 0) |
         (h.vectorEnabled ? statusVs | statusSd : 0);
}

void writeStatus(Hart &h, uint32_t value) {
  h.interruptsEnabled = value & statusMie;
  h.interruptsWereEnabled = value & statusMpie;
  h.floatEnabled = value & statusFs;
  h.vectorEnabled = value & statusVs;
}

uint32_t readIsa(const Hart &) {
  constexpr uint32_t width32 = 1 << 30;
  return width32 | 1 << ('I' - 'A') | 1 << ('M' - 'A') | 1 << ('F' - 'A');
}

uint32_t zero(const Hart &) { return 0; }

template <int Shift>
uint32_t cycles(const Hart &h) {
  return h.timedValue.value_or(h.steps >> Shift);
}

template <int Shift>
uint32_t retired(const Hart &h) {
  return h.timedValue.value_or((h.steps - h.traps) >> Shift);
}

template <uint32_t ControlState::*Field, uint32_t Mask = ~0U>
constexpr Register plain(uint32_t number, const char *name, Unit unit = Unit::Core) {
  return {number, name, [](const Hart &h) { return h.*Field; },
          [](Hart &h, uint32_t value) { h.*Field = value & Mask; }, unit};
}

constexpr Register registers[] = {
    {csr::fflags, "fflags", [](const Hart &h) { return h.fp.flags; },
     [](Hart &h, uint32_t value) { h.fp.flags = value & 31; }, Unit::Float},
    plain<&Hart::frm, 7>(csr::frm, "frm", Unit::Float),
    {csr::fcsr, "fcsr", [](const Hart &h) { return h.frm << 5 | h.fp.flags; },
     [](Hart &h, uint32_t value) { h.frm = value >> 5 & 7, h.fp.flags = value & 31; }, Unit::Float},
    {csr::vstart, "vstart", [](const Hart &h) { return h.vstart; },
     [](Hart &h, uint32_t value) { h.vstart = value % (8 * h.registerBytes); }, Unit::Vector},
    plain<&Hart::vxsat, 1>(csr::vxsat, "vxsat", Unit::Vector),
    plain<&Hart::vxrm, 3>(csr::vxrm, "vxrm", Unit::Vector),
    {csr::vcsr, "vcsr", [](const Hart &h) { return h.vxrm << 1 | h.vxsat; },
     [](Hart &h, uint32_t value) { h.vxrm = value >> 1 & 3, h.vxsat = value & 1; }, Unit::Vector},
    plain<&Hart::vl>(csr::vl, "vl", Unit::Vector),
    {csr::vtype, "vtype", [](const Hart &h) { return h.vtype.bits; },
     [](Hart &h, uint32_t value) { h.vtype = {value}; }, Unit::Vector},
    {.number = csr::vlenb,
     .name = "vlenb",
     .read = [](const Hart &h) { return h.registerBytes; },
     .unit = Unit::Vector},
    {csr::mstatus, "mstatus", readStatus, writeStatus},
    {csr::misa, "misa", readIsa},
    plain<&Hart::mtvec, ~3U>(csr::mtvec, "mtvec"),
    plain<&Hart::mscratch>(csr::mscratch, "mscratch"),
    plain<&Hart::mepc, ~3U>(csr::mepc, "mepc"),
    plain<&Hart::mcause>(csr::mcause, "mcause"),
    plain<&Hart::mtval>(csr::mtval, "mtval"),
    {csr::mcycle, "mcycle", cycles<0>},
    {csr::mcycleh, "mcycleh", cycles<32>},
    {csr::cycle, "cycle", cycles<0>},
    {csr::cycleh, "cycleh", cycles<32>},
    {csr::minstret, "minstret", retired<0>},
    {csr::minstreth, "minstreth", retired<32>},
    {csr::instret, "instret", retired<0>},
    {csr::instreth, "instreth", retired<32>},
    {csr::mie, "mie", zero},
    {csr::mip, "mip", zero},
    {csr::mstatush, "mstatush", zero},
    {csr::mvendorid, "mvendorid", zero},
    {csr::marchid, "marchid", zero},
    {csr::mimpid, "mimpid", zero},
    {csr::mhartid, "mhartid", zero},
};

const Register *find(uint32_t number) {
  for (const Register &candidate : registers)
    if (candidate.number == number)
      return &candidate;
  return nullptr;
}

} // namespace

llvm::StringRef csr::name(uint32_t number) {
  const Register *found = find(number);
  return found ? found->name : "";
}

std::optional<uint32_t> Hart::readCsr(uint32_t number) const {
  const Register *found = find(number);
  if (!found || (found->unit == Unit::Float && !floatEnabled) ||
      (found->unit == Unit::Vector && !vectorEnabled))
    return std::nullopt;
  return found->read(*this);
}

void Hart::writeCsr(uint32_t number, uint32_t value) {
  find(number)->write(*this, value);
  if (effects)
    effects->csrs.push_back(number);
}

} // namespace sluice::iss
