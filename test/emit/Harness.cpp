#include "test/emit/Harness.h"

#include "dialects/ScalarOps.h"
#include "dialects/VectorOps.h"
#include "sim/iss/IssDevice.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/InitAllDialects.h"
#include "mlir/Parser/Parser.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <gtest/gtest.h>

using namespace mlir;

namespace sluice::test {
namespace {

MLIRContext &context() {
  static MLIRContext *const shared = [] {
    DialectRegistry registry;
    registerAllDialects(registry);
    registry.insert<SluiceDialect>();
    auto *created = new MLIRContext(registry, MLIRContext::Threading::DISABLED);
    for (StringRef dialect : {"sluice", "math"})
      created->getOrLoadDialect(dialect);
    return created;
  }();
  return *shared;
}

func::FuncOp functionOf(ModuleOp module) { return *module.getOps<func::FuncOp>().begin(); }

Attribute attributeOf(Type type, uint64_t bits) {
  APInt number = APInt(64, bits).trunc(type.getIntOrFloatBitWidth());
  if (auto real = dyn_cast<FloatType>(type))
    return FloatAttr::get(type, APFloat(real.getFloatSemantics(), number));
  return IntegerAttr::get(type, number);
}

/// Null results are undefined.
SmallVector<Attribute> evaluate(Operation *op, ArrayRef<Attribute> operands) {
  SmallVector<Attribute> results(op->getNumResults());
  if (llvm::is_contained(operands, Attribute()))
    return results;
  if (op->getName().getStringRef() == "math.fma") {
    APFloat value = cast<FloatAttr>(operands[0]).getValue();
    value.fusedMultiplyAdd(cast<FloatAttr>(operands[1]).getValue(),
                           cast<FloatAttr>(operands[2]).getValue(), APFloat::rmNearestTiesToEven);
    return {FloatAttr::get(op->getResult(0).getType(), value)};
  }
  if (isa<arith::TruncFOp>(op)) {
    APFloat value = cast<FloatAttr>(operands[0]).getValue();
    auto type = cast<FloatType>(op->getResult(0).getType());
    bool losesInformation = false;
    value.convert(type.getFloatSemantics(), APFloat::rmNearestTiesToEven, &losesInformation);
    return {FloatAttr::get(type, value)};
  }
  // A folder may look through operands and change its op, so it gets a copy on bare constants.
  Block scratch;
  Operation *copy = op->clone();
  scratch.push_back(copy);
  for (OpOperand &use : copy->getOpOperands())
    use.set(scratch.addArgument(use.get().getType(), op->getLoc()));
  SmallVector<OpFoldResult> folded;
  if (succeeded(copy->fold(operands, folded)))
    for (auto [result, value] : llvm::zip(results, folded)) {
      auto passed = dyn_cast<Value>(value);
      result =
          passed ? operands[cast<BlockArgument>(passed).getArgNumber()] : cast<Attribute>(value);
      if (!isa<IntegerAttr, FloatAttr>(result))
        result = nullptr;
    }
  return results;
}

bool matches(Attribute expected, uint64_t bits) {
  Attribute actual = attributeOf(cast<TypedAttr>(expected).getType(), bits);
  auto real = dyn_cast<FloatAttr>(expected);
  return actual == expected ||
         (real && real.getValue().isNaN() && cast<FloatAttr>(actual).getValue().isNaN());
}

/// A kernel with an array for each argument and result, and a loop that loads the arguments.
std::string loopAround(FunctionType type, size_t count, Form form, unsigned uniform,
                       int64_t lanes) {
  std::vector<std::string> parameters, loaded;
  std::string loads, stores;
  for (auto [position, element] :
       llvm::enumerate(llvm::concat<const Type>(type.getInputs(), type.getResults()))) {
    std::string array = llvm::formatv("memref<{0}x{1}>", count, element);
    std::string vector = llvm::formatv("vector<{0}x{1}>", lanes, element);
    std::string place = llvm::formatv("%m{0}[%i] stride %one length %n", position);
    parameters.push_back(llvm::formatv("%m{0}: {1}", position, array));
    bool isUniform = position < 32 && (uniform >> position & 1);
    if (position >= type.getNumInputs() && form == Form::Lanes)
      stores += llvm::formatv("%v{0} = ub.poison : {1}\nsluice.store %v{0} to {2} : {1} -> {3}\n",
                              position, vector, place, array);
    else if (position >= type.getNumInputs())
      stores += llvm::formatv("%v{0} = ub.poison : {1}\nmemref.store %v{0}, %m{0}[%i] : {2}\n",
                              position, element, array);
    else if (form == Form::Lanes && !isUniform)
      loads +=
          llvm::formatv("%v{0} = sluice.load {1} : {2} -> {3}\n", position, place, array, vector);
    else
      loads += llvm::formatv("%v{0} = memref.load %m{0}[{1}] : {2}\n", position,
                             isUniform ? "%zero" : "%i", array);
  }
  return llvm::formatv(R"(func.func @formula({0}) {{
    %zero = arith.constant 0 : index
    %one = arith.constant 1 : index
    affine.for %i = 0 to {1} step {2} {{
      %n = affine.min affine_map<(i) -> ({2}, {1} - i)>(%i)
      {3}{4}
    }
    return
  })",
                       llvm::join(parameters, ", "), count, form == Form::Lanes ? lanes : 1, loads,
                       stores);
}

/// Puts the formula between the loads and the stores of such a loop, in place of its poison.
void fillLoop(Block &loop, func::FuncOp formula, int64_t lanes) {
  auto next = loop.begin();
  Value length = (next++)->getResult(0);
  IRMapping values;
  for (Value argument : formula.getArguments())
    values.map(argument, (next++)->getResult(0));
  OpBuilder builder(&*next);
  for (Operation &op : formula.front().without_terminator()) {
    auto inputs = llvm::map_to_vector(op.getOperands(), [&](Value v) { return values.lookup(v); });
    if (llvm::none_of(ValueRange(inputs).getTypes(), llvm::IsaPred<VectorType>)) {
      builder.clone(op, values);
      continue;
    }
    values.map(op.getResult(0),
               LanewiseOp::create(
                   builder, op.getLoc(), VectorType::get(lanes, op.getResult(0).getType()),
                   op.getName().getStringRef(), inputs, length, Value(), op.getAttrDictionary()));
  }
  for (Value result : formula.front().getTerminator()->getOperands()) {
    Value stored = next->getResult(0), value = values.lookup(result);
    if (value.getType() != stored.getType())
      value = SplatOp::create(builder, result.getLoc(), stored.getType(), value, length);
    stored.replaceAllUsesWith(value);
    std::advance(next, 2);
    stored.getDefiningOp()->moveBefore(loop.getParentOp());
    builder.setInsertionPoint(&*next);
  }
}

} // namespace

Module parse(const std::string &text) {
  Module module = parseSourceString<ModuleOp>(text, &context());
  if (!module)
    llvm::reportFatalUsageError(Twine("the test's own source is not valid:\n") + text);
  return module;
}

std::string print(ModuleOp module) { return llvm::formatv("{0}", *module); }

CompileOptions optionsFor(StringRef profile) { return {llvm::cantFail(loadTarget(profile))}; }

Outcome run(ModuleOp module, const CompileOptions &options, std::vector<Operand> &operands,
            iss::XdmaUnit::Numbering numbering) {
  FailureOr<Compilation> compiled = compileScheduled(module, options, EmitKind::Elf);
  if (failed(compiled))
    return {{.status = sim::RunResult::Status::Faulted, .fault = "the kernel was refused"}};
  sim::Program program = llvm::cantFail(
      sim::Program::fromBytes(llvm::arrayRefFromStringRef(compiled->bytes), "kernel"));
  auto device = llvm::cantFail(
      iss::IssDevice::create(options.target, {.transferSeed = 1, .program = &program}));
  device->hart.xdma.numbering = numbering;
  llvm::cantFail(program.loadInto(*device, options.target));

  const Launch &launch = compiled->launch;
  std::vector<Argument> arguments;
  uint32_t free = launch.freeDram.base;
  for (Operand &operand : operands) {
    operand.argument.address = free;
    free += llvm::alignTo(operand.bytes.size(), 64);
    llvm::cantFail(device->write(operand.argument.address, operand.bytes));
    arguments.push_back(operand.argument);
  }
  std::vector<uint8_t> block = launch.fillBlock(arguments);
  llvm::cantFail(device->write(launch.block.base, block));
  sim::RunResult result = device->run(program.request(uint64_t{1} << 32));
  llvm::cantFail(device->read(launch.block.base, block));
  for (Operand &operand : operands)
    llvm::cantFail(device->read(operand.argument.address, operand.bytes));
  return {result, launch.readResults(block)};
}

Column interestingValues(Type type, size_t count, std::mt19937_64 &random) {
  unsigned bits = type.getIntOrFloatBitWidth();
  auto real = dyn_cast<FloatType>(type);
  auto draw = [&]() -> uint64_t {
    uint64_t sign = uint64_t{1} << (bits - 1), nudge = random() % 3 - 1;
    switch (random() % 5) {
    case 0:
      return (random() % 2 ? sign : 0) + (real ? 0 : nudge);
    case 1:
      if (real)
        return APFloat::getInf(real.getFloatSemantics(), random() % 2)
                   .bitcastToAPInt()
                   .getZExtValue() +
               (nudge == 1 ? uint64_t{1} << (real.getFPMantissaWidth() - 2) : nudge);
      return (uint64_t{1} << random() % bits) * (random() % 2 ? 1 : -1) + nudge;
    case 2:
      if (real)
        return FloatAttr::get(type, (static_cast<int>(random() % 1200) - 600) / 4.0)
            .getValue()
            .bitcastToAPInt()
            .getZExtValue();
      return random() % (2 * bits);
    case 3:
      return static_cast<int64_t>(random()) >> (63 - random() % bits);
    default:
      return random();
    }
  };
  Column values(count);
  for (uint64_t &value : values) {
    value = draw() & llvm::maskTrailingOnes<uint64_t>(bits);
    // What an op makes of a signalling NaN is left open.
    if (real && cast<FloatAttr>(attributeOf(type, value)).getValue().isSignaling())
      value = 1;
  }
  return values;
}

std::vector<Column> interestingArguments(ModuleOp formula, size_t count, std::mt19937_64 &random) {
  std::vector<Column> columns;
  for (Type type : functionOf(formula).getArgumentTypes())
    columns.push_back(interestingValues(type, count, random));
  return columns;
}

std::vector<Column> runFormula(ModuleOp formula, const std::vector<Column> &arguments, Form form,
                               const CompileOptions &options, unsigned uniform) {
  FunctionType type = functionOf(formula).getFunctionType();
  size_t count = arguments.front().size();
  int64_t lanes = options.target.vector.registerBits / 16;
  Module kernel = parse(loopAround(type, count, form, uniform, lanes));
  fillLoop(std::prev(functionOf(*kernel).front().end(), 2)->getRegion(0).front(),
           functionOf(formula), lanes);

  std::vector<Operand> operands;
  for (auto [position, element] :
       llvm::enumerate(llvm::concat<const Type>(type.getInputs(), type.getResults()))) {
    size_t bytes = storageBytes(element);
    Operand &operand = operands.emplace_back(Operand{{}, std::vector<uint8_t>(count * bytes)});
    for (size_t row = 0; position < arguments.size() && row < count; ++row)
      std::memcpy(&operand.bytes[row * bytes], &arguments[position][row], bytes);
  }
  Outcome outcome = run(*kernel, options, operands);
  EXPECT_EQ(outcome.run.status, sim::RunResult::Status::Passed)
      << outcome.run.fault << print(formula);

  std::vector<Column> results;
  for (const Operand &operand : llvm::drop_begin(operands, arguments.size())) {
    size_t bytes = operand.bytes.size() / count;
    for (size_t row = 0; uint64_t &value : results.emplace_back(count))
      std::memcpy(&value, &operand.bytes[row++ * bytes], bytes);
  }
  return results;
}

size_t expectMatchesHost(ModuleOp formula, const std::vector<Column> &arguments,
                         const std::vector<Column> &actual) {
  Module expanded = formula.clone();
  expandScalarOps(*expanded);
  Block &body = functionOf(*expanded).front();
  size_t compared = 0;
  for (size_t row = 0; row < arguments.front().size(); ++row) {
    DenseMap<Value, Attribute> values;
    std::string call;
    for (auto [argument, column] : llvm::zip(body.getArguments(), arguments))
      call +=
          llvm::formatv("{0}, ", values[argument] = attributeOf(argument.getType(), column[row]));
    for (Operation &op : body.without_terminator()) {
      auto operands = llvm::map_to_vector(op.getOperands(), [&](Value v) { return values[v]; });
      for (auto [result, value] : llvm::zip(op.getResults(), evaluate(&op, operands)))
        values[result] = value;
    }
    for (auto [position, result, column] :
         llvm::enumerate(body.getTerminator()->getOperands(), actual)) {
      Attribute expected = values[result];
      compared += expected != nullptr;
      if (!expected || matches(expected, column[row]))
        continue;
      ADD_FAILURE() << llvm::formatv("result {0} ({1}) for {2}is {3}, not {4}\n{5}", position,
                                     result, call, attributeOf(result.getType(), column[row]),
                                     expected, *formula)
                           .str();
      return compared;
    }
  }
  return compared;
}

} // namespace sluice::test
