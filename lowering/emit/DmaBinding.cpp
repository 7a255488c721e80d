#include "lowering/emit/DmaBinding.h"

#include "target/DmaRegisters.h"
#include "target/Symbols.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace sluice::emit {
namespace {

constexpr StringLiteral fenceText = "fence iorw, iorw";
constexpr unsigned wordBytes = 4, descriptorFields = dma::start1d / wordBytes;

void emitBarrier(IRBuilder<> &ir, StringRef text) {
  ir.CreateCall(InlineAsm::get(FunctionType::get(ir.getVoidTy(), false), text, "~{memory}", true));
}

void startByRegisters(IRBuilder<> &ir, const Target &target, const Descriptor &descriptor) {
  auto write = [&](uint32_t offset, Value *value) {
    ir.CreateStore(value, ir.CreateIntToPtr(ir.getInt32(target.dma.base + offset), ir.getPtrTy()),
                   true);
  };
  write(dma::source, descriptor.source);
  write(dma::destination, descriptor.destination);
  write(dma::rowBytes, descriptor.rowBytes);
  for (auto [position, level] : enumerate(descriptor.levels)) {
    write(position ? dma::count2 : dma::count1, level.count);
    write(position ? dma::sourceStride2 : dma::sourceStride1, level.sourceStride);
    write(position ? dma::destinationStride2 : dma::destinationStride1, level.destinationStride);
  }
  // The fence comes last, so that the fields are written while the vector queue drains.
  emitBarrier(ir, fenceText);
  constexpr uint32_t starts[] = {dma::start1d, dma::start2d, dma::start3d};
  write(starts[descriptor.levels.size()], descriptor.tag);
}

void waitByRegisters(IRBuilder<> &ir, const Target &target, Value *tag) {
  Value *address = ir.CreateAdd(ir.CreateShl(tag, 2), ir.getInt32(target.dma.base + dma::tagWait));
  ir.CreateLoad(ir.getInt32Ty(), ir.CreateIntToPtr(address, ir.getPtrTy()), true);
  // The core is in order, so only the compiler could move a later access before the wait.
  emitBarrier(ir, "");
}

std::string startFunction(size_t rank) { return (symbols::dmaStart + Twine(rank) + "d").str(); }

void call(IRBuilder<> &ir, StringRef name, ArrayRef<Value *> words) {
  SmallVector<Type *> types(words.size(), ir.getInt32Ty());
  ir.CreateCall(ir.GetInsertBlock()->getModule()->getOrInsertFunction(
                    name, FunctionType::get(ir.getVoidTy(), types, false)),
                words);
}

/// What is known on every path to a point of the function.
struct EngineState {
  std::array<Value *, descriptorFields> fields{}; ///< Null where unknown.
  bool needsFence = true;

  bool operator==(const EngineState &) const = default;

  void join(const EngineState &other) {
    for (auto [mine, theirs] : zip(fields, other.fields))
      if (mine != theirs)
        mine = nullptr;
    needsFence |= other.needsFence;
  }

  /// Gives whether `instruction` could be left out.
  bool apply(Instruction &instruction, uint32_t base) {
    using namespace PatternMatch;
    uint64_t address = 0;
    if (auto *store = dyn_cast<StoreInst>(&instruction); store && store->isVolatile()) {
      auto *pointer = dyn_cast<ConstantExpr>(store->getPointerOperand());
      if (!pointer || !match(pointer, m_IntToPtr(m_ConstantInt(address))) ||
          address - base >= dma::start1d)
        return false;
      Value *value = store->getValueOperand();
      return std::exchange(fields[(address - base) / wordBytes], value) == value;
    }
    if (auto *call = dyn_cast<CallInst>(&instruction); call && call->isInlineAsm())
      return cast<InlineAsm>(call->getCalledOperand())->getAsmString() == fenceText &&
             !std::exchange(needsFence, false);
    needsFence |= instruction.mayReadOrWriteMemory() && !instruction.isVolatile();
    return false;
  }
};

} // namespace

void emitDmaStart(IRBuilder<> &ir, const Target &target, const Descriptor &descriptor) {
  if (target.dma.binding == Target::Dma::Binding::Registers)
    return startByRegisters(ir, target, descriptor);
  SmallVector<Value *, 10> words{descriptor.tag, descriptor.destination, descriptor.source,
                                 descriptor.rowBytes};
  for (const Descriptor::Level &level : descriptor.levels)
    words.append({level.count, level.destinationStride, level.sourceStride});
  call(ir, startFunction(descriptor.levels.size() + 1), words);
}

void emitDmaWait(IRBuilder<> &ir, const Target &target, Value *tag) {
  if (target.dma.binding == Target::Dma::Binding::Registers)
    return waitByRegisters(ir, target, tag);
  call(ir, symbols::dmaWait, tag);
}

void defineDmaFunctions(Module &module, const Target &target) {
  auto define = [&](StringRef name, function_ref<void(IRBuilder<> &, ArrayRef<Value *>)> body) {
    Function *function = module.getFunction(name);
    if (!function)
      return;
    IRBuilder<> ir(BasicBlock::Create(module.getContext(), "", function));
    body(ir, SmallVector<Value *, 10>(make_pointer_range(function->args())));
    ir.CreateRetVoid();
  };
  for (size_t rank = 1; rank <= target.dma.rank; ++rank)
    define(startFunction(rank), [&](IRBuilder<> &ir, ArrayRef<Value *> words) {
      Descriptor descriptor{words[2], words[1], words[3], words[0]};
      for (words = words.drop_front(4); !words.empty(); words = words.drop_front(3))
        descriptor.levels.push_back({words[0], words[2], words[1]});
      startByRegisters(ir, target, descriptor);
    });
  define(symbols::dmaWait,
         [&](IRBuilder<> &ir, ArrayRef<Value *> words) { waitByRegisters(ir, target, words[0]); });
}

void removeNeedlessDmaWork(Function &function, const Target &target) {
  ReversePostOrderTraversal<Function *> order(&function);
  DenseMap<BasicBlock *, EngineState> atEnd;
  SmallVector<Instruction *> needless;
  for (bool changed = true; std::exchange(changed, false);) {
    needless.clear();
    for (BasicBlock *block : order) {
      std::optional<EngineState> joined;
      for (BasicBlock *predecessor : predecessors(block))
        if (auto known = atEnd.find(predecessor); known != atEnd.end())
          joined ? joined->join(known->second) : void(joined = known->second);
      EngineState state = joined.value_or(EngineState());
      for (Instruction &instruction : *block)
        if (state.apply(instruction, target.dma.base))
          needless.push_back(&instruction);
      auto [entry, isNew] = atEnd.try_emplace(block, state);
      changed |= isNew || std::exchange(entry->second, state) != state;
    }
  }
  for (Instruction *instruction : needless)
    instruction->eraseFromParent();
}

} // namespace sluice::emit
