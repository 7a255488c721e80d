#include "sim/iss/XdmaUnit.h"

#include "sim/iss/Hart.h"
#include "target/Xdma.h"

#include "llvm/Support/FormatVariadic.h"

namespace sluice::iss {
namespace {

using xdma::Function;

struct Form {
  const char *syntax; ///< Of `rd`, `rs1` and `rs2`.
  bool hasRd, hasRs1, hasRs2;
};
constexpr Form forms[] = {
    {"dmsrc x{1}, x{2}", false, true, true},      {"dmdst x{1}, x{2}", false, true, true},
    {"dmcpyi x{0}, x{1}, {2}", true, true, true}, {"dmcpy x{0}, x{1}, x{2}", true, true, true},
    {"dmstati x{0}, {2}", true, false, true},     {"dmstat x{0}, x{2}", true, false, true},
    {"dmstr x{1}, x{2}", false, true, true},      {"dmrep x{1}", false, true, false}};

uint32_t funct7(Instruction instruction) { return instruction.field(25, 7); }

/// A field that the instruction does not use must be zero.
const Form *formOf(Instruction word) {
  if (word.opcode() != xdma::opcode || word.funct3() || funct7(word) >= std::size(forms))
    return nullptr;
  const Form &form = forms[funct7(word)];
  bool isReserved =
      (!form.hasRd && word.rd()) || (!form.hasRs1 && word.rs1()) || (!form.hasRs2 && word.rs2());
  return isReserved ? nullptr : &form;
}

} // namespace

std::optional<std::string> XdmaUnit::disassemble(Instruction instruction) {
  const Form *form = formOf(instruction);
  if (!form)
    return std::nullopt;
  return llvm::formatv(/*Validate=*/false, form->syntax, instruction.rd(), instruction.rs1(),
                       instruction.rs2())
      .str();
}

void XdmaUnit::execute(Hart &hart, Decoded &instruction) {
  if (!formOf(instruction))
    return hart.illegal(instruction);
  XdmaUnit &unit = hart.xdma;
  uint32_t first = hart.x[instruction.rs1()], second = hart.x[instruction.rs2()];
  switch (Function(funct7(instruction))) {
  case Function::Source:
    unit.fields.source = first;
    unit.isSourceFar = second != 0;
    return;
  case Function::Destination:
    unit.fields.destination = first;
    unit.isDestinationFar = second != 0;
    return;
  case Function::Strides:
    unit.fields.outer[0].sourceStride = int32_t(first);
    unit.fields.outer[0].destinationStride = int32_t(second);
    return;
  case Function::Repetitions:
    unit.fields.outer[0].count = first;
    return;
  case Function::CopyImmediate:
    return unit.start(hart, instruction, instruction.rs2());
  case Function::Copy:
    return unit.start(hart, instruction, second);
  case Function::StatusImmediate:
    return unit.readStatus(hart, instruction, instruction.rs2());
  case Function::Status:
    return unit.readStatus(hart, instruction, second);
  }
}

void XdmaUnit::reset() {
  Numbering kept = numbering;
  *this = {};
  numbering = kept;
  fields.outer[0].count = 0;
}

void XdmaUnit::start(Hart &hart, Instruction instruction, uint32_t config) {
  if (config & ~(xdma::decoupled | xdma::twoDimensional))
    return hart.illegal(instruction);
  sim::Transfer transfer = fields;
  transfer.rowBytes = hart.x[instruction.rs1()];
  bool hasRows = config & xdma::twoDimensional;
  if (!hasRows)
    transfer.outer[0] = {};
  Report flaw = hart.dma.findFlaw(transfer, hasRows ? xdma::rank : 1);
  if (isSourceFar || isDestinationFar)
    flaw = "an address has more than 32 bits";
  else if (!rowCount(transfer))
    flaw = "a length or count is zero";
  if (!hart.admitTransfer(transfer, flaw))
    return;
  if (queue.size() == hart.target.dma.queueDepth)
    finishOldest(hart);
  hart.setX(instruction.rd(), numbering.next + finished + queue.size());
  queue.push_back(transfer);
  pollers.clear();
  if (!hart.dma.isLate())
    hart.dma.copy(transfer);
}

void XdmaUnit::readStatus(Hart &hart, Instruction instruction, uint32_t status) {
  if (status > uint32_t(xdma::Status::WouldBlock))
    return hart.illegal(instruction);
  if (isBusy() && !pollers.insert(hart.pc).second)
    finishOldest(hart);
  uint32_t unfinished = queue.size();
  const uint32_t values[] = {numbering.completed + finished, numbering.next + finished + unfinished,
                             isBusy(), unfinished == hart.target.dma.queueDepth};
  hart.setX(instruction.rd(), values[status]);
  bool tellsProgress = xdma::Status(status) == xdma::Status::CompletedId ||
                       (xdma::Status(status) == xdma::Status::Busy && !isBusy());
  if (hart.sanitizer && tellsProgress)
    hart.sanitizer->sawTagFinish(fields.tag, unfinished);
}

void XdmaUnit::finishOldest(Hart &hart) {
  if (hart.dma.isLate())
    hart.dma.copy(queue.front());
  queue.pop_front();
  ++finished;
  pollers.clear();
}

} // namespace sluice::iss
