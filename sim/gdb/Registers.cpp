#include "sim/gdb/Registers.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace sluice::gdb {

constexpr uint32_t programCounter = 32, firstFloat = 33, firstCsr = 65, csrCount = 4096,
                   firstVector = firstCsr + csrCount + 1;

std::string targetDescription(const iss::Hart &hart) {
  std::string text = "<?xml version='1.0'?><target><architecture>riscv:rv32</architecture>";
  auto feature = [&](StringRef name, function_ref<void()> contents) {
    text += formatv("<feature name='org.gnu.gdb.riscv.{0}'>", name);
    contents();
    text += "</feature>";
  };
  auto add = [&](const Twine &name, uint32_t number, StringRef type, uint32_t bits = 32) {
    text += formatv("<reg name='{0}' regnum='{1}' type='{2}' bitsize='{3}'/>", name.str(), number,
                    type, bits);
  };
  auto addCsrs = [&](uint32_t first, uint32_t end) {
    for (uint32_t number = first; number < end; ++number)
      if (StringRef name = iss::csr::name(number); !name.empty())
        add(name, firstCsr + number, "int");
  };

  feature("cpu", [&] {
    for (uint32_t index = 0; index < 32; ++index)
      add("x" + Twine(index), index, "int");
    add("pc", programCounter, "code_ptr");
  });
  feature("fpu", [&] {
    for (uint32_t index = 0; index < 32; ++index)
      add("f" + Twine(index), firstFloat + index, "ieee_single");
    addCsrs(0, iss::csr::fcsr + 1);
  });
  feature("csr", [&] { addCsrs(iss::csr::fcsr + 1, csrCount); });
  feature("vector", [&] {
    std::string fields;
    for (auto [name, type, bytes] : {std::tuple("i8", "int8", 1U),
                                     {"i16", "int16", 2},
                                     {"i32", "int32", 4},
                                     {"f32", "ieee_single", 4}}) {
      text += formatv("<vector id='of_{0}' type='{1}' count='{2}'/>", name, type,
                      hart.registerBytes / bytes);
      fields += formatv("<field name='{0}' type='of_{0}'/>", name);
    }
    text += "<union id='elements'>" + fields + "</union>";
    for (uint32_t index = 0; index < 32; ++index)
      add("v" + Twine(index), firstVector + index, "elements", 8 * hart.registerBytes);
  });
  return text + "</target>";
}

/// The bytes of any register but a CSR.
static MutableArrayRef<uint8_t> storage(iss::Hart &hart, uint32_t number) {
  if (number - firstVector < 32)
    return {hart.v(number - firstVector), hart.registerBytes};
  if (number >= firstCsr)
    return {};
  uint32_t &word = number < programCounter ? hart.x[number]
                   : number < firstFloat   ? hart.pc
                                           : hart.f[number - firstFloat];
  return {reinterpret_cast<uint8_t *>(&word), sizeof word};
}

std::vector<uint8_t> readRegister(iss::Hart &hart, uint32_t number) {
  if (std::optional<uint32_t> value = hart.readCsr(number - firstCsr))
    return ArrayRef<uint8_t>(std::bit_cast<std::array<uint8_t, 4>>(*value)).vec();
  return storage(hart, number).vec();
}

bool writeRegister(iss::Hart &hart, uint32_t number, ArrayRef<uint8_t> bytes) {
  if (bytes.empty() || bytes.size() != readRegister(hart, number).size())
    return false;
  uint32_t word = support::endian::read32le(bytes.data());
  if (uint32_t csr = number - firstCsr; csr < csrCount) {
    if (iss::csr::isReadOnly(csr))
      return false;
    hart.writeCsr(csr, word);
    return true;
  }
  if ((number == 0 && word != 0) || (number == programCounter && word % 4))
    return false;
  copy(bytes, storage(hart, number).begin());
  return true;
}

} // namespace sluice::gdb
