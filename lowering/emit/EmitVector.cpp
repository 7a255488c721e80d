// Vector ops, as LLVM's RISC-V intrinsics with an explicit length.
#include "dialects/VectorOps.h"
#include "lowering/emit/Emitter.h"
#include "lowering/lanes/LaneRecipe.h"
#include "target/Rv32.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/IR/IntrinsicsRISCV.h"
#include "llvm/TargetParser/RISCVTargetParser.h"

using namespace mlir;

namespace sluice::emit {
namespace {

using llvm::RISCVVType::MASK_AGNOSTIC, llvm::RISCVVType::TAIL_AGNOSTIC;

llvm::Value *undefined(llvm::Type *type) { return llvm::PoisonValue::get(type); }

llvm::VectorType *withElements(llvm::Value *model, llvm::Type *element) {
  return llvm::VectorType::get(element, cast<llvm::VectorType>(model->getType()));
}

/// Whether every NaN in `lanes` is the canonical one.
bool isArithmetic(llvm::Value *lanes) {
  using namespace llvm::Intrinsic;
  auto *call = dyn_cast<llvm::CallInst>(lanes);
  return call &&
         llvm::is_contained({riscv_vfadd, riscv_vfsub, riscv_vfrsub, riscv_vfmul, riscv_vfdiv},
                            call->getIntrinsicID()) &&
         isa<llvm::PoisonValue>(call->getArgOperand(0));
}

/// Whether nothing reads `value` after `op`, in this trip of a loop or the next.
bool diesAt(Value value, Operation *op) {
  Block *block = op->getBlock();
  return value.getParentBlock() == block && llvm::none_of(value.getUsers(), [&](Operation *user) {
           return op->isBeforeInBlock(block->findAncestorOpInBlock(*user));
         });
}

/// Where a multiply-add's addend is needed later, a factor that is not gives up its register.
void overwriteWhatIsDead(LaneRecipe &recipe, LanewiseOp op) {
  auto canGo = [&](const LaneValue &operand) {
    if (!operand.isVector || operand.source != LaneValue::Source::Input)
      return operand.isVector;
    Value input = op.getInputs()[operand.number];
    return op.getKeep() ? input == op.getKeep() : diesAt(input, op);
  };
  for (LaneStep &step : recipe.steps) {
    if (step.overwritingFactor.empty() || canGo(step.operands[0]))
      continue;
    if (canGo(step.operands[1]))
      std::swap(step.operands[1], step.operands[2]);
    if (canGo(step.operands[2])) {
      std::swap(step.operands[0], step.operands[2]);
      step.intrinsic = step.overwritingFactor;
    }
  }
}

/// Emits the instructions of one op, all with its length.
class VectorEmitter {
public:
  VectorEmitter(Emitter &e, Value length) : e(e), ir(e.ir), length(e.value(length)) {}

  void emit(LanewiseOp op) {
    SmallVector<LaneInput, 3> inputs;
    for (Type type : op.getInputs().getTypes()) {
      auto vector = dyn_cast<VectorType>(type);
      inputs.push_back({vector ? vector.getElementType() : type, vector != nullptr});
    }
    std::optional<LaneRecipe> recipe = selectLanes(op.getOpcode(), op.getSettingsAttr(), inputs,
                                                   op.getType().getElementType(), e.target);
    if (!recipe) {
      e.refuse(op) << "'" << op.getOpcode() << "' has no vector form for these types on target '"
                   << e.target.name << "'";
      return;
    }
    overwriteWhatIsDead(*recipe, op);
    llvm::Value *keep = op.getKeep() ? e.value(op.getKeep()) : nullptr;
    e.bind(op, follow(*recipe, e.flatten(op.getInputs()), op.getType().getNumElements(), keep));
  }

  void emit(SplatOp op) { e.bind(op, splat(e.value(op.getValue()), e.convert(op.getType()))); }

  void emit(IotaOp op) {
    llvm::Type *type = e.convert(op.getType());
    e.bind(op, call("vid", type, {undefined(type), length}));
  }

  void emit(ReduceOp op) {
    StringRef name = llvm::StringSwitch<StringRef>(op.getOpcode())
                         .Case("arith.addi", "vredsum")
                         .Case("arith.andi", "vredand")
                         .Case("arith.ori", "vredor")
                         .Case("arith.xori", "vredxor")
                         .Case("arith.minsi", "vredmin")
                         .Case("arith.maxsi", "vredmax")
                         .Case("arith.minui", "vredminu")
                         .Case("arith.maxui", "vredmaxu")
                         .Case("arith.addf", "vfredusum")
                         .Cases({"arith.minnumf", "arith.minimumf"}, "vfredmin")
                         .Cases({"arith.maxnumf", "arith.maximumf"}, "vfredmax")
                         .Default("");
    llvm::Value *input = e.value(op.getInput()), *initial = e.value(op.getInitial());
    llvm::Type *result = initial->getType();
    if (name.empty() || name.starts_with("vf") != result->isFloatTy() ||
        result != input->getType()->getScalarType()) {
      e.refuse(op) << "'" << op.getOpcode() << "' cannot reduce " << op.getInput().getType();
      return;
    }
    if (result->isIntegerTy(1)) {
      input = maskToBytes(input, -1);
      initial = ir.CreateSExt(initial, ir.getInt8Ty());
    }
    llvm::Type *element = initial->getType();
    llvm::Type *single =
        e.vectorOf(element, e.target.vector.registerBits / element->getScalarSizeInBits());
    bool isFloat = element->isFloatTy();
    llvm::Value *start = call(isFloat ? "vfmv.s.f" : "vmv.s.x", single,
                              {undefined(single), initial, ir.getInt32(1)});
    // With a length of zero the instruction leaves its destination as it was.
    Values arguments{start, input, start, length};
    if (name == "vfredusum")
      arguments.insert(&arguments.back(), ir.getInt32(dynamicRounding));
    llvm::Value *total =
        call(isFloat ? "vfmv.f.s" : "vmv.x.s", element, {call(name, single, arguments)});
    if (op.getOpcode().ends_with("imumf")) {
      llvm::Value *nans =
          call("vmfne", withElements(input, ir.getInt1Ty()), {input, input, length});
      llvm::Value *hasNan = ir.CreateIsNotNull(call("vcpop", ir.getInt32Ty(), {nans, length}));
      total = ir.CreateSelect(ir.CreateOr(hasNan, ir.CreateFCmpUNO(initial, initial)),
                              llvm::ConstantFP::getQNaN(result), total);
    }
    e.bind(op, ir.CreateTrunc(total, result));
  }

  void emit(LoadOp op) {
    Access access = describe(op, op.getFields());
    Values fields;
    if (access.segment) {
      llvm::Value *tuple = load("vlseg" + Twine(op.getNumResults()), access.segment,
                                {access.at(e, 0)}, access.mask, access.elementBits);
      for (unsigned field = 0; field < op.getNumResults(); ++field)
        fields.push_back(call("tuple.extract", access.type, {tuple, ir.getInt32(field)}));
    } else {
      for (unsigned field = 0; field < op.getNumResults(); ++field)
        fields.push_back(
            load(access.stride ? "vlse" : "vle", access.type, access.place(e, field), access.mask));
    }
    for (auto [result, field] : llvm::zip(op.getFields(), fields))
      e.bind(result, fromMemory(field, result.getType()));
  }

  void emit(StoreOp op) {
    Access access = describe(op, op.getFields());
    Values fields = llvm::map_to_vector<4>(op.getFields(), [&](Value v) { return toMemory(v); });
    if (!access.segment) {
      for (auto [field, value] : llvm::enumerate(fields))
        store(access.stride ? "vsse" : "vse", value, access.place(e, field), access.mask);
      return;
    }
    llvm::Value *tuple = undefined(access.segment);
    for (auto [field, value] : llvm::enumerate(fields))
      tuple = call("tuple.insert", access.segment, {tuple, value, ir.getInt32(field)});
    store("vsseg" + Twine(fields.size()), tuple, {access.at(e, 0)}, access.mask,
          access.elementBits);
  }

  void emit(GatherOp op) {
    llvm::Value *lanes = load("vluxei", memoryType(op.getType()), indexed(op), maskOf(op));
    e.bind(op, fromMemory(lanes, op.getType()));
  }

  void emit(ScatterOp op) {
    llvm::Value *lanes = toMemory(op.getValue());
    store("vsoxei", lanes, indexed(op), maskOf(op));
  }

private:
  /// A load or store of one or more fields.
  struct Access {
    llvm::Type *type;
    unsigned elementBits;
    IndexForm address;
    llvm::Value *mask;
    llvm::Value *stride = nullptr; ///< In bytes; null where the elements are adjacent.
    llvm::Type *segment = nullptr; ///< The tuple type, where one instruction moves all fields.

    llvm::Value *at(Emitter &e, int64_t field) const {
      return e.indices.pointer(address + field * elementBits / 8);
    }
    Values place(Emitter &e, int64_t field) const {
      return stride ? Values{at(e, field), stride} : Values{at(e, field)};
    }
  };

  llvm::Value *call(const Twine &name, llvm::Type *result, ArrayRef<llvm::Value *> arguments) {
    llvm::Intrinsic::ID id = llvm::Intrinsic::lookupIntrinsicID(("llvm.riscv." + name).str());
    auto *call = cast<llvm::CallInst>(ir.CreateIntrinsic(result, id, arguments));
    // No LLVM pass moves a convergent call to another block or merges it with one there.
    call->setConvergent();
    return call;
  }

  llvm::Value *splat(llvm::Value *scalar, llvm::Type *type) {
    if (!scalar->getType()->isIntegerTy(1))
      return call(scalar->getType()->isFloatTy() ? "vfmv.v.f" : "vmv.v.x", type,
                  {undefined(type), scalar, length});
    return bytesToMask(splat(ir.CreateZExt(scalar, ir.getInt8Ty()), type->getWithNewBitWidth(8)));
  }

  llvm::Value *bytesToMask(llvm::Value *bytes) {
    return call("vmsne", withElements(bytes, ir.getInt1Ty()), {bytes, ir.getInt8(0), length});
  }

  llvm::Value *maskToBytes(llvm::Value *mask, int8_t whereSet) {
    llvm::Type *type = withElements(mask, ir.getInt8Ty());
    return call("vmerge", type,
                {undefined(type), splat(ir.getInt8(0), type), ir.getInt8(whereSet), mask, length});
  }

  llvm::Value *keepTail(llvm::Value *value, llvm::Value *keep, int64_t lanes) {
    if (!value->getType()->isIntOrIntVectorTy(1))
      return call("vmv.v.v", value->getType(), {keep, value, length});
    llvm::Value *bytes = maskToBytes(value, 1);
    VectorEmitter whole = *this;
    whole.length = ir.getInt32(lanes);
    return whole.bytesToMask(keepTail(bytes, whole.maskToBytes(keep, 1), lanes));
  }

  llvm::Value *follow(const LaneRecipe &recipe, const Values &inputs, int64_t lanes,
                      llvm::Value *keep) {
    Values results;
    auto scalarType = [&](Lane lane) -> llvm::Type * {
      return lane.isFloat ? ir.getFloatTy() : ir.getIntNTy(lane.bits);
    };
    auto resolve = [&](const LaneValue &value) -> llvm::Value * {
      if (value.source == LaneValue::Source::Step)
        return results[value.number];
      if (value.source == LaneValue::Source::Constant)
        return ir.CreateBitCast(ir.getInt(APInt(32, value.number).trunc(value.lane.bits)),
                                scalarType(value.lane));
      llvm::Value *input = inputs[value.number];
      return value.isVector ? input : ir.CreateZExt(input, scalarType(value.lane));
    };

    for (const LaneStep &step : recipe.steps) {
      llvm::Type *type = e.vectorOf(scalarType(step.lane), lanes);
      Values arguments = llvm::map_to_vector<4>(step.operands, resolve);
      if (step.shape == LaneStep::Shape::Bitcast ||
          (step.onlyCanonicalizes && isArithmetic(arguments[0]))) {
        results.push_back(ir.CreateBitCast(arguments[0], type));
        continue;
      }
      bool isLast = &step == &recipe.steps.back();
      if (step.shape == LaneStep::Shape::Tail)
        arguments.insert(arguments.begin(),
                         isLast && keep ? std::exchange(keep, nullptr) : undefined(type));
      if (step.rounding)
        arguments.push_back(ir.getInt32(*step.rounding));
      arguments.push_back(length);
      if (step.shape == LaneStep::Shape::Accumulate) {
        bool keepsOwnTail = isLast && keep == arguments[0];
        arguments.push_back(ir.getInt32(MASK_AGNOSTIC | (keepsOwnTail ? 0 : TAIL_AGNOSTIC)));
        if (keepsOwnTail)
          keep = nullptr;
      }
      results.push_back(call(step.intrinsic, type, arguments));
    }
    return keep ? keepTail(resolve(recipe.result), keep, lanes) : resolve(recipe.result);
  }

  /// A mask takes a byte for each lane.
  llvm::Type *memoryType(Type vector) {
    llvm::Type *type = e.convert(vector);
    return type->isIntOrIntVectorTy(1) ? type->getWithNewBitWidth(8) : type;
  }
  llvm::Value *fromMemory(llvm::Value *lanes, Type vector) {
    return lanes->getType() == e.convert(vector) ? lanes : bytesToMask(lanes);
  }
  llvm::Value *toMemory(Value vector) {
    llvm::Value *lanes = e.value(vector);
    return lanes->getType()->isIntOrIntVectorTy(1) ? maskToBytes(lanes, 1) : lanes;
  }

  template <typename Op>
  llvm::Value *maskOf(Op op) {
    return op.getMask() ? e.value(op.getMask()) : nullptr;
  }

  template <typename Op>
  Access describe(Op op, ValueRange fields) {
    Array array = e.array(op.getMemref());
    auto vector = cast<VectorType>(fields.front().getType());
    Access access{memoryType(vector), static_cast<unsigned>(8 * array.elementBytes),
                  e.addressOf(array, e.forms(op.getIndices())), maskOf(op)};
    int64_t count = fields.size(), bytes = vector.getNumElements() * array.elementBytes;
    int64_t registers = count * llvm::divideCeil(8 * bytes, e.target.vector.registerBits);
    IndexForm stride = e.form(op.getStride());
    if (stride != count || registers > rv32::largestGroup)
      access.stride = e.indices.materialize(stride * array.elementBytes);
    else if (count > 1)
      access.segment = llvm::TargetExtType::get(ir.getContext(), "riscv.vector.tuple",
                                                e.vectorOf(ir.getInt8Ty(), bytes), count);
    return access;
  }

  /// The base address and the offsets in bytes.
  template <typename Op>
  Values indexed(Op op) {
    Array array = e.array(op.getMemref());
    llvm::Value *offsets = e.value(op.getOffsets());
    if (array.elementBytes > 1)
      offsets = call("vsll", offsets->getType(),
                     {undefined(offsets->getType()), offsets,
                      ir.getInt32(llvm::Log2_64(array.elementBytes)), length});
    return {e.indices.pointer(array.address), offsets};
  }

  llvm::Value *load(const Twine &name, llvm::Type *type, const Values &place, llvm::Value *mask,
                    unsigned segmentBits = 0) {
    return move(name, type, undefined(type), place, mask, segmentBits);
  }
  void store(const Twine &name, llvm::Value *lanes, const Values &place, llvm::Value *mask,
             unsigned segmentBits = 0) {
    move(name, ir.getVoidTy(), lanes, place, mask, segmentBits);
  }

  llvm::Value *move(const Twine &name, llvm::Type *result, llvm::Value *lanes, Values arguments,
                    llvm::Value *mask, unsigned segmentBits) {
    arguments.insert(arguments.begin(), lanes);
    if (mask)
      arguments.push_back(mask);
    arguments.push_back(length);
    if (mask && !result->isVoidTy())
      arguments.push_back(ir.getInt32(TAIL_AGNOSTIC | MASK_AGNOSTIC));
    if (segmentBits)
      arguments.push_back(ir.getInt32(llvm::Log2_32(segmentBits)));
    return call(name + (mask ? ".mask" : ""), result, arguments);
  }

  Emitter &e;
  llvm::IRBuilder<> &ir;
  llvm::Value *length;
};

} // namespace

bool emitVectorOp(Emitter &e, Operation *op) {
  return llvm::TypeSwitch<Operation *, bool>(op)
      .Case<LanewiseOp, SplatOp, IotaOp, ReduceOp, LoadOp, StoreOp, GatherOp, ScatterOp>(
          [&](auto typed) {
            VectorEmitter(e, typed.getLength()).emit(typed);
            return true;
          })
      .Default(false);
}

} // namespace sluice::emit
