#include "sim/reference/HostLowering.h"

#include "mlir/Conversion/MathToLibm/MathToLibm.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Interfaces/RuntimeVerifiableOpInterface.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using arith::CmpIPredicate;

namespace sluice::reference {
namespace {

struct Step {
  StringLiteral passes;
  StringLiteral needs; ///< The step is skipped unless the name of some op starts so.
};

constexpr Step toLoops[] = {
    {"convert-bufferization-to-memref", "bufferization."},
    {"expand-realloc", "memref.realloc"},
    {"convert-linalg-to-loops", "linalg."},
    {"func.func(affine-expand-index-ops)", "affine.delinearize"},
    {"func.func(affine-expand-index-ops)", "affine.linearize"},
    {"func.func(lower-vector-multi-reduction,lower-vector-mask)", "vector.m"},
    {"convert-vector-to-scf", "vector.transfer"},
    {"lower-affine", "affine."},
};

constexpr Step toLlvm[] = {
    {"expand-strided-metadata,lower-affine", "memref.subview"},
    {"expand-strided-metadata,lower-affine", "memref.collapse_shape"},
    {"expand-strided-metadata,lower-affine", "memref.expand_shape"},
    {"convert-complex-to-standard,convert-complex-to-llvm", "complex."},
    {"convert-math-to-funcs", "math.ipowi"},
    {"convert-math-to-llvm", "math."},
    {"convert-scf-to-cf", "scf."},
    {"convert-vector-to-llvm", "vector."},
    {"convert-index-to-llvm", "index."},
    {"convert-ub-to-llvm", "ub."},
    {"finalize-memref-to-llvm,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,"
     "reconcile-unrealized-casts",
     ""},
};

LogicalResult runSteps(ModuleOp module, ArrayRef<Step> steps) {
  [[maybe_unused]] static bool isRegistered = (registerAllPasses(), true);
  for (const Step &step : steps) {
    WalkResult search = module.walk([&](Operation *op) {
      return op->getName().getStringRef().starts_with(step.needs) ? WalkResult::interrupt()
                                                                  : WalkResult::advance();
    });
    if (!search.wasInterrupted())
      continue;
    PassManager passes(module.getContext());
    passes.enableVerifier(false);
    if (failed(parsePassPipeline(step.passes, passes)) || failed(passes.run(module)))
      return failure();
  }
  return success();
}

/// Upstream's pass for this refuses every math op that the C library lacks.
void callMathLibrary(ModuleOp module) {
  std::vector<Operation *> ops;
  module.walk([&](Operation *op) {
    if (op->getName().getDialectNamespace() == "math")
      ops.push_back(op);
  });
  if (ops.empty())
    return;
  RewritePatternSet patterns(module.getContext());
  populateMathToLibmConversionPatterns(patterns);
  auto config = GreedyRewriteConfig().enableFolding(false).setStrictness(
      GreedyRewriteStrictness::ExistingAndNewOps);
  std::ignore = applyOpPatternsGreedily(ops, std::move(patterns), config);
}

Value constant(ImplicitLocOpBuilder &b, int64_t value) {
  return arith::ConstantIndexOp::create(b, value);
}

/// Keeps the source's names apart from the C library's, of which it may call only float functions.
LogicalResult isolateSymbols(ModuleOp module) {
  SymbolTable symbols(module);
  for (auto symbol : llvm::to_vector(module.getOps<SymbolOpInterface>())) {
    auto function = dyn_cast<func::FuncOp>(*symbol);
    if (!function || !function.isExternal()) {
      if (failed(symbols.rename(symbol, ("source." + symbol.getName()).str())))
        return symbol.emitError("the host cannot rename this symbol");
      continue;
    }
    auto areFloats = [](TypeRange types) {
      return !types.empty() && llvm::all_of(types, llvm::IsaPred<FloatType>);
    };
    if ((!areFloats(function.getArgumentTypes()) || !areFloats(function.getResultTypes())) &&
        !function.symbolKnownUseEmpty(module))
      return emitError(function.getLoc()) << "@" << function.getName() << " has no body to run";
  }
  return success();
}

void addMain(ModuleOp module, func::FuncOp entry) {
  auto b = ImplicitLocOpBuilder::atBlockEnd(entry.getLoc(), module.getBody());
  SmallVector<Type> words(4, b.getIndexType());
  func::FuncOp::create(b, failedCheckName, b.getFunctionType(words, {})).setPrivate();
  auto anyArray = UnrankedMemRefType::get(b.getI8Type(), 0);
  auto takeResult = func::FuncOp::create(b, takeResultName, b.getFunctionType({anyArray}, {}));
  takeResult.setPrivate();

  auto main =
      func::FuncOp::create(b, hostMainName, b.getFunctionType(entry.getArgumentTypes(), {}));
  b.setInsertionPointToEnd(main.addEntryBlock());
  for (Value result : func::CallOp::create(b, entry, main.getArguments()).getResults()) {
    if (!isa<BaseMemRefType>(result.getType())) {
      Value cell = memref::AllocaOp::create(b, MemRefType::get({}, result.getType()));
      memref::StoreOp::create(b, result, cell);
      result = cell;
    }
    auto type = cast<BaseMemRefType>(result.getType());
    result = memref::CastOp::create(
        b, UnrankedMemRefType::get(type.getElementType(), type.getMemorySpace()), result);
    // Descriptors of all element types are the same once lowered, and this cast then vanishes.
    result = UnrealizedConversionCastOp::create(b, TypeRange(anyArray), result).getResult(0);
    func::CallOp::create(b, takeResult, result);
  }
  func::ReturnOp::create(b);
}

/// Upstream calls a library for strided copies; loops let the floats in them be traced.
void expandCopy(ImplicitLocOpBuilder &b, memref::CopyOp copy) {
  SmallVector<Value> point;
  auto type = cast<MemRefType>(copy.getSource().getType());
  for (int64_t dim = 0; dim < type.getRank(); ++dim) {
    Value size = memref::DimOp::create(b, copy.getSource(), dim);
    auto loop = scf::ForOp::create(b, constant(b, 0), size, constant(b, 1));
    point.push_back(loop.getInductionVar());
    b.setInsertionPointToStart(loop.getBody());
  }
  memref::StoreOp::create(b, memref::LoadOp::create(b, copy.getSource(), point), copy.getTarget(),
                          point);
}

/// The storage of `array` up to its last element as one row, and the place of `indices` in it.
std::pair<Value, Value> flatten(ImplicitLocOpBuilder &b, Value array, ValueRange indices) {
  auto parts = memref::ExtractStridedMetadataOp::create(b, array);
  Value start = parts.getOffset(), end = arith::AddIOp::create(b, start, constant(b, 1));
  for (auto [index, size, stride] : llvm::zip(indices, parts.getSizes(), parts.getStrides())) {
    start = arith::AddIOp::create(b, start, arith::MulIOp::create(b, index, stride));
    Value last = arith::SubIOp::create(b, size, constant(b, 1));
    end = arith::AddIOp::create(b, end, arith::MulIOp::create(b, last, stride));
  }
  auto type = cast<MemRefType>(array.getType());
  auto row = MemRefType::get({ShapedType::kDynamic}, type.getElementType(), AffineMap(),
                             type.getMemorySpace());
  OpFoldResult zero = b.getIndexAttr(0), one = b.getIndexAttr(1), size = end;
  return {memref::ReinterpretCastOp::create(b, row, parts.getBaseBuffer(), zero, size, one), start};
}

/// Upstream has no lowering of a transfer. Its stride applies to the side in the slower memory.
void expandTransfer(ImplicitLocOpBuilder &b, memref::DmaStartOp dma) {
  auto [source, from] = flatten(b, dma.getSrcMemRef(), dma.getSrcIndices());
  auto [target, to] = flatten(b, dma.getDstMemRef(), dma.getDstIndices());
  auto loop = scf::ForOp::create(b, constant(b, 0), dma.getNumElements(), constant(b, 1));
  b.setInsertionPointToStart(loop.getBody());
  Value dense = loop.getInductionVar(), strided = dense;
  if (dma.isStrided()) {
    Value row = arith::DivUIOp::create(b, dense, dma.getNumElementsPerStride());
    Value column = arith::RemUIOp::create(b, dense, dma.getNumElementsPerStride());
    strided = arith::AddIOp::create(b, arith::MulIOp::create(b, row, dma.getStride()), column);
  }
  bool isOutbound = dma.getSrcMemorySpace() > dma.getDstMemorySpace();
  Value read = arith::AddIOp::create(b, from, isOutbound ? dense : strided);
  Value written = arith::AddIOp::create(b, to, isOutbound ? strided : dense);
  memref::StoreOp::create(b, memref::LoadOp::create(b, source, read), target, written);
}

void expandMemoryOps(ModuleOp module) {
  module.walk([](Operation *op) {
    if (!isa<memref::CopyOp, memref::DmaStartOp, memref::DmaWaitOp, memref::PrefetchOp>(op))
      return;
    ImplicitLocOpBuilder b(op->getLoc(), op);
    if (auto copy = dyn_cast<memref::CopyOp>(op)) {
      if (!isa<MemRefType>(copy.getSource().getType()))
        return;
      expandCopy(b, copy);
    } else if (auto dma = dyn_cast<memref::DmaStartOp>(op)) {
      expandTransfer(b, dma);
    }
    op->erase();
  });
}

/// LLVM 22's expansion has the bounds the wrong way round; llvm-project pull request 175012.
void expandClamps(ModuleOp module) {
  module.walk([](math::ClampFOp clamp) {
    ImplicitLocOpBuilder b(clamp.getLoc(), clamp);
    Value capped = arith::MinimumFOp::create(b, clamp.getValue(), clamp.getMax());
    clamp.replaceAllUsesWith(arith::MaximumFOp::create(b, capped, clamp.getMin()).getResult());
    clamp.erase();
  });
}

/// A tiled layout moves elements about, which no load or store can see.
void dropLayoutMaps(ModuleOp module) {
  AttrTypeReplacer replacer;
  replacer.addReplacement([](MemRefType type) -> Type {
    return type.isStrided() ? type : MemRefType::Builder(type).setLayout({});
  });
  replacer.recursivelyReplaceElementsIn(module, true, false, true);
  module.walk([](memref::AllocOp alloc) {
    if (alloc.getType().getLayout().isIdentity())
      alloc.getSymbolOperandsMutable().clear();
  });
}

/// Upstream allocates only the default layout, so a strided temporary becomes a view of one row.
template <typename Alloc>
void allocateAsRow(Alloc alloc) {
  MemRefType type = alloc.getType();
  if (type.getLayout().isIdentity())
    return;
  ImplicitLocOpBuilder b(alloc.getLoc(), alloc);
  Value zero = constant(b, 0), one = constant(b, 1);
  auto placeOf = [&](SmallVector<Value> point) -> Value {
    llvm::append_range(point, alloc.getSymbolOperands());
    return affine::AffineApplyOp::create(b, type.getLayout().getAffineMap(), point);
  };
  SmallVector<Value> origin(type.getRank(), zero);
  Value offset = placeOf(origin), first = offset, last = offset;
  SmallVector<OpFoldResult> sizes = getMixedValues(type.getShape(), alloc.getDynamicSizes(), b);
  SmallVector<OpFoldResult> strides;
  for (auto [dim, size] : llvm::enumerate(sizes)) {
    SmallVector<Value> next = origin;
    next[dim] = one;
    Value stride = arith::SubIOp::create(b, placeOf(next), offset);
    strides.push_back(stride);
    Value count =
        arith::MaxSIOp::create(b, getValueOrCreateConstantIndexOp(b, b.getLoc(), size), one);
    Value reach = arith::MulIOp::create(b, arith::SubIOp::create(b, count, one), stride);
    first = arith::AddIOp::create(b, first, arith::MinSIOp::create(b, reach, zero));
    last = arith::AddIOp::create(b, last, arith::MaxSIOp::create(b, reach, zero));
  }
  cf::AssertOp::create(b, arith::CmpIOp::create(b, CmpIPredicate::sge, first, zero),
                       "the layout puts elements before the start of the allocation");
  auto rowType = MemRefType::get({ShapedType::kDynamic}, type.getElementType(), AffineMap(),
                                 type.getMemorySpace());
  Value row = Alloc::create(b, rowType, ValueRange{arith::AddIOp::create(b, last, one)});
  alloc.replaceAllUsesWith(
      memref::ReinterpretCastOp::create(b, type, row, offset, sizes, strides).getResult());
  alloc.erase();
}

void dropMemorySpaces(ModuleOp module) {
  AttrTypeReplacer replacer;
  replacer.addReplacement(
      [](MemRefType type) -> Type { return MemRefType::Builder(type).setMemorySpace({}); });
  replacer.addReplacement([](UnrankedMemRefType type) -> Type {
    return UnrankedMemRefType::get(type.getElementType(), 0);
  });
  replacer.recursivelyReplaceElementsIn(module, true, false, true);
  module.walk([](memref::MemorySpaceCastOp cast) {
    cast.replaceAllUsesWith(cast.getSource());
    cast.erase();
  });
}

class CheckInserter {
public:
  explicit CheckInserter(ModuleOp module) : module(module), b(module.getLoc(), module) {}

  std::vector<Check> run() {
    forEachOp([&](Operation *op) {
      if (auto view = dyn_cast<RuntimeVerifiableOpInterface>(op);
          view && isa<memref::SubViewOp, memref::CastOp>(op))
        view.generateRuntimeVerification(
            b, op->getLoc(), [](Operation *, StringRef message) { return message.str(); });
    });
    forEachOp([&](Operation *op) { insertFor(op); });
    return std::move(checks);
  }

private:
  void forEachOp(function_ref<void(Operation *)> visit) {
    std::vector<Operation *> ops;
    module.walk([&](Operation *op) { ops.push_back(op); });
    for (Operation *op : ArrayRef(ops).drop_back()) {
      b.setLoc(op->getLoc());
      b.setInsertionPoint(op);
      visit(op);
    }
  }

  /// Leaves the builder in the branch that reports the failure.
  func::CallOp failIf(Value isWrong, Check::Kind kind, StringRef message) {
    b.setInsertionPointToStart(scf::IfOp::create(b, isWrong, false).thenBlock());
    SmallVector<Value> operands(4, constant(b, checks.size()));
    checks.push_back({kind, b.getLoc(), message.str()});
    return func::CallOp::create(b, failedCheckName, TypeRange(), operands);
  }

  Value compare(CmpIPredicate predicate, Value value, const APInt &limit) {
    Value bound = arith::ConstantOp::create(b, b.getIntegerAttr(value.getType(), limit));
    return b.createOrFold<arith::CmpIOp>(predicate, value, bound);
  }

  void checkSubscript(Value array, unsigned dim, Value index) {
    OpBuilder::InsertionGuard guard(b);
    auto type = cast<MemRefType>(array.getType());
    Value size = type.isDynamicDim(dim) ? memref::DimOp::create(b, array, dim)
                                        : constant(b, type.getDimSize(dim));
    func::CallOp call = failIf(arith::CmpIOp::create(b, CmpIPredicate::uge, index, size),
                               Check::Kind::Subscript, "");
    checks.back().dimension = dim;
    b.setInsertionPoint(call);
    call->setOperands(1, 3,
                      {index, size, memref::ExtractAlignedPointerAsIndexOp::create(b, array)});
  }

  void checkAccess(Value array, ValueRange indices, ArrayRef<int64_t> lanes = {}) {
    for (auto [dim, index] : llvm::enumerate(indices)) {
      checkSubscript(array, dim, index);
      if (size_t fromEnd = indices.size() - dim; fromEnd <= lanes.size()) {
        Value more = constant(b, lanes[lanes.size() - fromEnd] - 1);
        checkSubscript(array, dim, arith::AddIOp::create(b, index, more));
      }
    }
  }

  void checkDivision(Operation *op, unsigned bits, bool isSigned) {
    Value divisor = op->getOperand(1);
    failIf(compare(CmpIPredicate::eq, divisor, APInt::getZero(bits)), Check::Kind::Fatal,
           "it divides by zero");
    if (!isSigned)
      return;
    b.setInsertionPoint(op);
    Value isLowest = compare(CmpIPredicate::eq, op->getOperand(0), APInt::getSignedMinValue(bits));
    Value isMinusOne = compare(CmpIPredicate::eq, divisor, APInt::getAllOnes(bits));
    failIf(arith::AndIOp::create(b, isLowest, isMinusOne), Check::Kind::Fatal,
           "it divides the lowest integer by -1");
  }

  void checkConversion(Value input, unsigned bits, bool isSigned) {
    if (!input.getType().isF64())
      input = arith::ExtFOp::create(b, b.getF64Type(), input);
    auto isBeyond = [&](arith::CmpFPredicate predicate, double limit) -> Value {
      return arith::CmpFOp::create(b, predicate, input,
                                   arith::ConstantOp::create(b, b.getF64FloatAttr(limit)));
    };
    double top = std::ldexp(1.0, isSigned ? bits - 1 : bits);
    Value isHigh = isBeyond(arith::CmpFPredicate::UGE, top);
    Value isLow = isBeyond(arith::CmpFPredicate::OLE, isSigned ? -top - 1 : -1);
    failIf(arith::OrIOp::create(b, isHigh, isLow), Check::Kind::Poison,
           "it converts a float that the integer cannot hold");
  }

  void checkArithmetic(Operation *op) {
    Type type = op->getResult(0).getType();
    unsigned bits = type.isIndex() ? 64 : type.getIntOrFloatBitWidth();
    if (isa<arith::FPToSIOp, arith::FPToUIOp>(op))
      return checkConversion(op->getOperand(0), bits, isa<arith::FPToSIOp>(op));
    APInt known;
    if (op->getNumOperands() != 2 ||
        (matchPattern(op->getOperand(1), m_ConstantInt(&known)) && known.isStrictlyPositive() &&
         (known.ult(bits) || !isa<arith::ShLIOp, arith::ShRSIOp, arith::ShRUIOp>(op))))
      return;
    if (isa<arith::DivSIOp, arith::RemSIOp, arith::FloorDivSIOp, arith::CeilDivSIOp>(op))
      checkDivision(op, bits, true);
    else if (isa<arith::DivUIOp, arith::RemUIOp, arith::CeilDivUIOp>(op))
      checkDivision(op, bits, false);
    else if (isa<arith::ShLIOp, arith::ShRSIOp, arith::ShRUIOp>(op))
      failIf(compare(CmpIPredicate::uge, op->getOperand(1), APInt(bits, bits)), Check::Kind::Poison,
             "it shifts by the width of the type or more");
  }

  void insertFor(Operation *op) {
    if (auto load = dyn_cast<memref::LoadOp>(op)) {
      checkAccess(load.getMemRef(), load.getIndices());
    } else if (auto store = dyn_cast<memref::StoreOp>(op)) {
      checkAccess(store.getMemRef(), store.getIndices());
    } else if (auto load = dyn_cast<vector::LoadOp>(op)) {
      checkAccess(load.getBase(), load.getIndices(), load.getVectorType().getShape());
    } else if (auto store = dyn_cast<vector::StoreOp>(op)) {
      checkAccess(store.getBase(), store.getIndices(), store.getVectorType().getShape());
    } else if (auto assertion = dyn_cast<cf::AssertOp>(op)) {
      failIf(compare(CmpIPredicate::eq, assertion.getArg(), APInt::getZero(1)), Check::Kind::Fatal,
             ("an assertion fails: " + assertion.getMsg()).str());
      op->erase();
    } else if (op->getNumResults() == 1 && op->getResult(0).getType().isIntOrIndex()) {
      checkArithmetic(op);
    }
  }

  ModuleOp module;
  ImplicitLocOpBuilder b;
  std::vector<Check> checks;
};

} // namespace

FailureOr<std::vector<Check>> lowerForHost(ModuleOp module, StringRef entry) {
  module.getContext()->getOrLoadDialect("llvm");
  module.getContext()
      ->loadDialect<affine::AffineDialect, arith::ArithDialect, cf::ControlFlowDialect,
                    memref::MemRefDialect, scf::SCFDialect, vector::VectorDialect>();
  // A data layout or a triple in the source describes some other machine.
  module->setDiscardableAttrs(ArrayRef<NamedAttribute>());
  auto function = module.lookupSymbol<func::FuncOp>(entry);
  dropLayoutMaps(module);
  module.walk(allocateAsRow<memref::AllocOp>);
  module.walk(allocateAsRow<memref::AllocaOp>);
  if (failed(isolateSymbols(module)) || failed(runSteps(module, toLoops)))
    return failure();
  expandMemoryOps(module);
  expandClamps(module);
  dropMemorySpaces(module);
  addMain(module, function);
  std::vector<Check> checks = CheckInserter(module).run();
  callMathLibrary(module);
  if (failed(runSteps(module, toLlvm)))
    return failure();
  return checks;
}

} // namespace sluice::reference
