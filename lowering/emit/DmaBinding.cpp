#include "lowering/emit/DmaBinding.h"

#include "target/DmaRegisters.h"
#include "target/Rv32.h"
#include "target/Symbols.h"
#include "target/Xdma.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace sluice::emit {
namespace {

constexpr StringLiteral fenceText = "fence iorw, iorw";
constexpr unsigned descriptorFields = dma::start1d / rv32::wordBytes;

/// Gives the result where `constraints` start with one. Every operand is a word.
Value *emitAssembly(IRBuilder<> &ir, StringRef text, StringRef constraints = "~{memory}",
                    ArrayRef<Value *> words = {}) {
  auto *type = FunctionType::get(constraints.starts_with("=") ? ir.getInt32Ty() : ir.getVoidTy(),
                                 SmallVector<Type *>(words.size(), ir.getInt32Ty()), false);
  return ir.CreateCall(InlineAsm::get(type, text, constraints, true), words);
}

class RegisterBinding final : public DmaBinding {
public:
  RegisterBinding(IRBuilder<> &ir, const Target &target) : ir(ir), base(target.dma.base) {}

  void start(const Descriptor &descriptor) override {
    write(dma::source, descriptor.source);
    write(dma::destination, descriptor.destination);
    write(dma::rowBytes, descriptor.rowBytes);
    for (auto [position, level] : enumerate(descriptor.levels)) {
      write(position ? dma::count2 : dma::count1, level.count);
      write(position ? dma::sourceStride2 : dma::sourceStride1, level.sourceStride);
      write(position ? dma::destinationStride2 : dma::destinationStride1, level.destinationStride);
    }
    // The fence comes last, so that the fields are written while the vector queue drains.
    emitAssembly(ir, fenceText);
    constexpr uint32_t starts[] = {dma::start1d, dma::start2d, dma::start3d};
    write(starts[descriptor.levels.size()], descriptor.tag);
  }

  void wait(Value *tag) override {
    Value *address = ir.CreateAdd(ir.CreateShl(tag, 2), ir.getInt32(base + dma::tagWait));
    ir.CreateLoad(ir.getInt32Ty(), ir.CreateIntToPtr(address, ir.getPtrTy()), true);
    // The core is in order, so only the compiler could move a later access before the wait.
    emitAssembly(ir, "");
  }

private:
  void write(uint32_t offset, Value *value) {
    ir.CreateStore(value, ir.CreateIntToPtr(ir.getInt32(base + offset), ir.getPtrTy()), true);
  }

  IRBuilder<> &ir;
  uint32_t base;
};

std::string startFunction(size_t rank) { return (symbols::dmaStart + Twine(rank) + "d").str(); }

class CallBinding final : public DmaBinding {
public:
  explicit CallBinding(IRBuilder<> &ir) : ir(ir) {}

  void start(const Descriptor &descriptor) override {
    SmallVector<Value *, 10> words{descriptor.tag, descriptor.destination, descriptor.source,
                                   descriptor.rowBytes};
    for (const Descriptor::Level &level : descriptor.levels)
      words.append({level.count, level.destinationStride, level.sourceStride});
    call(startFunction(descriptor.levels.size() + 1), words);
  }

  void wait(Value *tag) override { call(symbols::dmaWait, tag); }

private:
  void call(StringRef name, ArrayRef<Value *> words) {
    SmallVector<Type *> types(words.size(), ir.getInt32Ty());
    ir.CreateCall(ir.GetInsertBlock()->getModule()->getOrInsertFunction(
                      name, FunctionType::get(ir.getVoidTy(), types, false)),
                  words);
  }

  IRBuilder<> &ir;
};

/// The engine has no tags: it numbers its transfers and finishes them in order. So a tag is a word
/// on the stack, its mark, which `completed_id` reaches when the tag's last transfer has finished.
class XdmaBinding final : public DmaBinding {
public:
  XdmaBinding(IRBuilder<> &ir, uint32_t tags) : ir(ir) {
    if (!tags)
      return;
    marks = ir.CreateAlloca(ArrayType::get(ir.getInt32Ty(), tags));
    emitAssembly(ir, "1: " + readStatus(Status::Busy) + "\nbnez $0, 1b", "=r");
    Value *completed = emitAssembly(ir, readStatus(Status::CompletedId), "=r");
    // In some engines `completed_id` is the last finished transfer, and in others the one after it.
    Value *next = emitAssembly(ir, readStatus(Status::NextId), "=r");
    lead = ir.CreateZExt(ir.CreateICmpEQ(completed, next), ir.getInt32Ty());
    for (uint32_t tag = 0; tag < tags; ++tag)
      ir.CreateStore(completed, markOf(ir.getInt32(tag)), true);
  }

  void start(const Descriptor &descriptor) override {
    emitAssembly(ir, encode(Function::Source, "x0, $0, x0"), "r", descriptor.source);
    emitAssembly(ir, encode(Function::Destination, "x0, $0, x0"), "r", descriptor.destination);
    for (const Descriptor::Level &level : descriptor.levels) {
      emitAssembly(ir, encode(Function::Strides, "x0, $0, $1"), "r,r",
                   {level.sourceStride, level.destinationStride});
      emitAssembly(ir, encode(Function::Repetitions, "x0, $0, x0"), "r", level.count);
    }
    emitAssembly(ir, fenceText);
    uint32_t config = descriptor.levels.empty() ? 0 : xdma::twoDimensional;
    Value *id = emitAssembly(ir, encode(Function::CopyImmediate, "$0, $1, x" + Twine(config)),
                             "=r,r,~{memory}", descriptor.rowBytes);
    ir.CreateStore(ir.CreateAdd(id, lead), markOf(descriptor.tag), true);
  }

  void wait(Value *tag) override {
    // The sign of the difference stays right when the numbers wrap.
    emitAssembly(ir, "1: " + readStatus(Status::CompletedId) + "\nsub $0, $0, $1\nbltz $0, 1b",
                 "=&r,r,~{memory}", ir.CreateLoad(ir.getInt32Ty(), markOf(tag), true));
  }

private:
  using Function = xdma::Function;
  using Status = xdma::Status;

  /// LLVM does not know the extension. An immediate is written as the register of its number.
  static std::string encode(Function function, const Twine &operands) {
    return formatv(".insn r {0}, 0, {1}, {2}", xdma::opcode, unsigned(function), operands.str());
  }
  static std::string readStatus(Status status) {
    return encode(Function::StatusImmediate, "$0, x0, x" + Twine(unsigned(status)));
  }
  /// Its accesses are volatile, which tells `removeNeedlessDmaWork` that they need no fence.
  Value *markOf(Value *tag) { return ir.CreateGEP(ir.getInt32Ty(), marks, tag); }

  IRBuilder<> &ir;
  Value *marks = nullptr;
  Value *lead = nullptr; ///< Of a mark over its transfer's number.
};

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
      return std::exchange(fields[(address - base) / rv32::wordBytes], value) == value;
    }
    if (auto *call = dyn_cast<CallInst>(&instruction); call && call->isInlineAsm())
      return cast<InlineAsm>(call->getCalledOperand())->getAsmString() == fenceText &&
             !std::exchange(needsFence, false);
    needsFence |= instruction.mayReadOrWriteMemory() && !instruction.isVolatile();
    return false;
  }
};

} // namespace

std::unique_ptr<DmaBinding> bindDma(IRBuilder<> &ir, const Target &target, uint32_t tags) {
  switch (target.dma.binding) {
  case Target::Dma::Binding::Registers:
    return std::make_unique<RegisterBinding>(ir, target);
  case Target::Dma::Binding::Call:
    return std::make_unique<CallBinding>(ir);
  case Target::Dma::Binding::Xdma:
    return std::make_unique<XdmaBinding>(ir, tags);
  }
  llvm_unreachable("every binding is handled");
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
      RegisterBinding(ir, target).start(descriptor);
    });
  define(symbols::dmaWait, [&](IRBuilder<> &ir, ArrayRef<Value *> words) {
    RegisterBinding(ir, target).wait(words[0]);
  });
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
