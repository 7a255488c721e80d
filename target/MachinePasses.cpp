#include "target/MachinePasses.h"

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetFrameLowering.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/IR/Function.h"

using namespace llvm;

namespace sluice {
namespace {

template <typename Body>
class SimplePass : public MachineFunctionPass {
public:
  SimplePass(StringRef name, Body body) : MachineFunctionPass(id), name(name), body(body) {}

  StringRef getPassName() const override { return name; }
  void getAnalysisUsage(AnalysisUsage &usage) const override {
    usage.setPreservesCFG();
    MachineFunctionPass::getAnalysisUsage(usage);
  }
  bool runOnMachineFunction(MachineFunction &function) override {
    body(function);
    return true;
  }

private:
  static inline char id = 0;
  StringRef name;
  Body body;
};

bool definesVector(const MachineInstr &instruction) {
  if (instruction.isTransient() || instruction.getNumExplicitDefs() == 0)
    return false;
  const MachineRegisterInfo &registers = instruction.getMF()->getRegInfo();
  Register result = instruction.getOperand(0).getReg();
  return result.isVirtual() && registers.getTargetRegisterInfo()->getRegClassName(
                                   registers.getRegClass(result))[0] == 'V';
}

/// LLVM does not move an instruction that reads an allocatable physical register.
MCRegister pinOf(const MachineFunction &function) {
  return *function.getSubtarget().getRegisterInfo()->getPointerRegClass()->begin();
}

void forEachVector(MachineFunction &function, function_ref<void(MachineInstr &)> visit) {
  for (MachineBasicBlock &block : function)
    for (MachineInstr &instruction : make_filter_range(block, definesVector))
      visit(instruction);
}

bool feeds(const MachineInstr &producer, const MachineInstr &consumer) {
  return any_of(producer.all_defs(), [&](const MachineOperand &result) {
    return consumer.readsRegister(result.getReg(), nullptr);
  });
}

void hideLoadLatency(MachineBasicBlock &block) {
  MachineInstr *previous = nullptr;
  for (MachineInstr &load : make_early_inc_range(block)) {
    if (load.isTransient())
      continue;
    auto next = std::find_if(std::next(load.getIterator()), block.instr_end(),
                             [](const MachineInstr &later) { return !later.isTransient(); });
    bool stalls = load.mayLoad() && !load.hasOrderedMemoryRef() && !definesVector(load) &&
                  next != block.instr_end() && feeds(load, *next);
    auto blocks = [&](const MachineInstr &earlier) {
      return earlier.mayStore() || earlier.isCall() || earlier.isInlineAsm() ||
             earlier.hasUnmodeledSideEffects() || feeds(earlier, load);
    };
    if (stalls && previous && std::none_of(previous->getIterator(), load.getIterator(), blocks)) {
      load.clearKillInfo();
      load.moveBefore(previous);
    } else {
      previous = &load;
    }
  }
}

} // namespace

Pass *createPinVectorsPass() {
  return new SimplePass("Pin vector instructions", [](MachineFunction &function) {
    forEachVector(function, [&](MachineInstr &instruction) {
      MachineOperand pin = MachineOperand::CreateReg(pinOf(function), false, true);
      pin.setIsUndef();
      instruction.addOperand(pin);
    });
  });
}

Pass *createUnpinVectorsPass() {
  return new SimplePass("Unpin vector instructions", [](MachineFunction &function) {
    forEachVector(function, [&](MachineInstr &instruction) {
      unsigned last = instruction.getNumOperands() - 1;
      const MachineOperand &operand = instruction.getOperand(last);
      if (operand.isReg() && operand.isImplicit() && operand.getReg() == pinOf(function))
        instruction.removeOperand(last);
    });
  });
}

Pass *createHideLoadLatencyPass() {
  return new SimplePass("Hide load latency",
                        [](MachineFunction &function) { for_each(function, hideLoadLatency); });
}

Pass *createSkipSavesPass() {
  return new SimplePass("Skip saving registers", [](MachineFunction &function) {
    MCPhysReg returnAddress = function.getSubtarget().getRegisterInfo()->getRARegister();
    if (function.getFunction().hasFnAttribute(savesNothingAttribute))
      function.getRegInfo().setCalleeSavedRegs(returnAddress);
  });
}

Pass *createMeasureFramePass(MachineCode &code) {
  return new SimplePass("Measure the frame", [&code](MachineFunction &function) {
    constexpr uint64_t stackAlignment = 16;
    const MachineFrameInfo &frame = function.getFrameInfo();
    int64_t scalableBytes = 0;
    for (int slot = 0; slot < frame.getObjectIndexEnd(); ++slot)
      if (!frame.isDeadObjectIndex(slot) &&
          frame.getStackID(slot) == TargetStackID::ScalableVector) {
        ++code.spilledVectors;
        scalableBytes = std::max(scalableBytes, -frame.getObjectOffset(slot));
      }
    code.stackBytes += frame.getStackSize();
    // Vector slots lie outside that size, with padding before and after them.
    if (scalableBytes)
      code.stackBytes +=
          2 * stackAlignment + frame.getMaxCallFrameSize() +
          scalableBytes *
              function.getFunction().getFnAttribute(Attribute::VScaleRange).getVScaleRangeMin();
  });
}

} // namespace sluice
