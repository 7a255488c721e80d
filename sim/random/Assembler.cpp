#include "sim/random/Assembler.h"

#include "target/DmaRegisters.h"

#include "llvm/BinaryFormat/ELF.h"

using namespace llvm;

namespace sluice::random {

void Assembler::emit(StringRef name, uint32_t fields) {
  for (const iss::ScalarDefinition &definition : iss::scalarDefinitions())
    if (name == definition.name)
      return emit(definition.encoding.match | fields);
  reportFatalInternalError("no instruction is called " + name);
}

void Assembler::immediate(StringRef name, uint32_t rd, uint32_t rs1, uint32_t value) {
  emit(name, field::rd(rd) | field::rs1(rs1) | field::immediateI(value));
}

void Assembler::store(StringRef name, uint32_t source, uint32_t base, uint32_t offset) {
  emit(name, field::rs2(source) | field::rs1(base) | field::immediateS(offset));
}

void Assembler::constant(uint32_t rd, uint32_t value) {
  uint32_t upper = (value + 0x800) & ~0xfffU;
  if (upper)
    emit("lui", field::rd(rd) | upper);
  if (!upper || upper != value)
    immediate("addi", rd, upper ? rd : 0, value);
}

void Assembler::wholeRegisters(bool isStore, uint32_t first, uint32_t count, uint32_t base) {
  emit((count - 1) << 29 | field::unmasked | field::rs2(8) | field::rs1(base) | field::rd(first) |
       (isStore ? iss::opcode::storeFloat : iss::opcode::loadFloat));
}

void Assembler::fence() { emit("fence", field::immediateI(0xff)); }

void Assembler::storeConstant(uint32_t address, uint32_t value) {
  constant(addressRegister, address);
  constant(valueRegister, value);
  store("sw", valueRegister, addressRegister);
}

void Assembler::startTransfer(const Target &target, const sim::Transfer &transfer, unsigned rank) {
  constant(addressRegister, target.dma.base);
  auto set = [&](uint32_t offset, uint32_t value) {
    constant(valueRegister, value);
    store("sw", valueRegister, addressRegister, offset);
  };
  set(dma::source, transfer.source);
  set(dma::destination, transfer.destination);
  set(dma::rowBytes, transfer.rowBytes);
  for (unsigned level = 0; level + 1 < rank; ++level) {
    uint32_t shift = level * (dma::count2 - dma::count1);
    set(dma::count1 + shift, transfer.outer[level].count);
    set(dma::sourceStride1 + shift, transfer.outer[level].sourceStride);
    set(dma::destinationStride1 + shift, transfer.outer[level].destinationStride);
  }
  set(dma::start1d + 4 * (rank - 1), transfer.tag);
}

void Assembler::waitForTag(const Target &target, uint32_t tag) {
  constant(addressRegister, target.dma.base);
  immediate("lw", valueRegister, addressRegister, dma::tagWait + 4 * tag);
}

template <typename Range>
static ArrayRef<uint8_t> bytesOf(const Range &range) {
  return {reinterpret_cast<const uint8_t *>(std::data(range)),
          std::size(range) * sizeof *std::data(range)};
}

sim::Program::Segment Assembler::segment() const {
  return {origin, here() - origin, bytesOf(words).vec()};
}

std::vector<uint8_t> Assembler::link(std::vector<sim::Program::Segment> data, uint32_t entry,
                                     uint32_t tohost) const {
  data.push_back(segment());
  return random::link(std::move(data), entry, tohost);
}

std::vector<uint8_t> link(std::vector<sim::Program::Segment> data, uint32_t entry,
                          uint32_t tohost) {
  using namespace ELF;
  constexpr uint32_t pageBytes = 4096;
  sort(data, [](const auto &a, const auto &b) { return a.address < b.address; });

  std::vector<uint8_t> file(sizeof(Elf32_Ehdr));
  // Placing a segment at its offset within a page lets QEMU map it.
  auto append = [&](ArrayRef<uint8_t> bytes, uint32_t address = 0) {
    auto offset = uint32_t(alignTo(file.size(), address ? pageBytes : 4, address));
    file.resize(offset);
    append_range(file, bytes);
    return offset;
  };
  std::vector<Elf32_Phdr> segments;
  segments.reserve(segments.size() + data.size());
  for (const auto &[address, memoryBytes, bytes] : data)
    segments.push_back({PT_LOAD, append(bytes, address), address, address, uint32_t(bytes.size()),
                        memoryBytes, PF_R | PF_W | PF_X, pageBytes});
  static constexpr char names[] = "\0tohost";
  const Elf32_Sym symbols[] = {{}, {1, tohost, 4, STB_GLOBAL << 4 | STT_OBJECT, 0, SHN_ABS}};
  const Elf32_Shdr sections[] = {
      {},
      {0, SHT_STRTAB, 0, 0, append(bytesOf(names)), sizeof names, 0, 0, 1, 0},
      {0, SHT_SYMTAB, 0, 0, append(bytesOf(symbols)), sizeof symbols, 1, 1, 4, sizeof(Elf32_Sym)}};

  const Elf32_Ehdr header[] = {
      {.e_ident = {0x7f, 'E', 'L', 'F', ELFCLASS32, ELFDATA2LSB, EV_CURRENT},
       .e_type = ET_EXEC,
       .e_machine = EM_RISCV,
       .e_version = EV_CURRENT,
       .e_entry = entry,
       .e_phoff = append(bytesOf(segments)),
       .e_shoff = append(bytesOf(sections)),
       .e_ehsize = sizeof(Elf32_Ehdr),
       .e_phentsize = sizeof(Elf32_Phdr),
       .e_phnum = uint16_t(segments.size()),
       .e_shentsize = sizeof(Elf32_Shdr),
       .e_shnum = std::size(sections),
       .e_shstrndx = 1}};
  copy(bytesOf(header), file.begin());
  return file;
}

} // namespace sluice::random
