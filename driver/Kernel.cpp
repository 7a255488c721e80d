#include "driver/Kernel.h"

#include "source/Source.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;

namespace sluice::driver {
namespace {

std::optional<ScalarType> describeScalar(Type type) {
  using Kind = ScalarType::Kind;
  if (type.isIndex())
    return ScalarType{Kind::Index, 64};
  if (type.isBF16())
    return ScalarType{Kind::BrainFloat, 16};
  if (type.isF16() || type.isF32() || type.isF64())
    return ScalarType{Kind::Float, type.getIntOrFloatBitWidth()};
  if (type.isInteger() && type.getIntOrFloatBitWidth() >= 1 && type.getIntOrFloatBitWidth() <= 64)
    return ScalarType{Kind::Integer, type.getIntOrFloatBitWidth(), type.isUnsignedInteger()};
  return std::nullopt;
}

LogicalResult addPort(std::vector<Port> &ports, StringRef role, Location location, Type type) {
  Port &port = ports.emplace_back(Port{(role + Twine(ports.size())).str(), location});
  Parameter &parameter = port.parameter;
  parameter.isArray = isa<MemRefType, RankedTensorType>(type);
  auto scalar = describeScalar(parameter.isArray ? cast<ShapedType>(type).getElementType() : type);
  if (!scalar)
    return port.refuse() << "has type " << type << ", which cannot be passed to a kernel; use "
                         << "integers of up to 64 bits, floats, or ranked arrays of them";
  parameter.type = *scalar;
  if (parameter.isArray)
    parameter.sizes = cast<ShapedType>(type).getShape();

  auto array = dyn_cast<MemRefType>(type);
  if (!array)
    return success();
  auto space = dyn_cast_or_null<IntegerAttr>(array.getMemorySpace());
  port.inScratchpad = space && space.getValue() == 1;
  if (!array.isStrided()) {
    port.tiling = array.getLayout().getAffineMap();
  } else if (!array.getLayout().isIdentity()) {
    auto [strides, offset] = array.getStridesAndOffset();
    parameter.strides.assign(strides.begin(), strides.end());
    parameter.offset = offset;
  }
  return success();
}

} // namespace

InFlightDiagnostic Port::refuse() const { return emitError(location) << name << " "; }

FailureOr<Kernel> Kernel::load(StringRef path, StringRef entry, MLIRContext &context) {
  Kernel kernel;
  kernel.module = parseSource(path, context);
  func::FuncOp function = kernel.module ? findEntry(*kernel.module, entry) : nullptr;
  if (!function)
    return failure();
  kernel.entry = function.getName();
  for (BlockArgument argument : function.getArguments()) {
    if (failed(addPort(kernel.arguments, "arg", argument.getLoc(), argument.getType())))
      return failure();
    kernel.arguments.back().isSize =
        argument.getType().isIndex() ||
        llvm::any_of(argument.getUsers(), llvm::IsaPred<arith::IndexCastOp, arith::IndexCastUIOp>);
  }
  for (Type type : function.getResultTypes())
    if (failed(addPort(kernel.results, "result", function.getLoc(), type)))
      return failure();
  return kernel;
}

Location Kernel::location() const { return source().lookupSymbol(entry)->getLoc(); }

OwningOpRef<ModuleOp> Kernel::specialize(ArrayRef<Array> values) const {
  OwningOpRef<ModuleOp> copy = source().clone();
  auto function = copy->lookupSymbol<func::FuncOp>(entry);
  auto builder = OpBuilder::atBlockBegin(&function.front());
  for (auto [argument, value] : llvm::zip(function.getArguments(), values)) {
    Type type = argument.getType();
    if (type.isSignlessIntOrIndex()) {
      builder.getContext()->loadDialect<arith::ArithDialect>();
      auto known = builder.getIntegerAttr(type, APInt(value.type.bits, value.bits(0)));
      argument.replaceAllUsesWith(arith::ConstantOp::create(builder, argument.getLoc(), known));
    } else if (auto array = dyn_cast<ShapedType>(type); array && !array.hasStaticShape()) {
      std::string dialect = isa<MemRefType>(type) ? "memref" : "tensor";
      builder.getContext()->getOrLoadDialect(dialect);
      argument.setType(array.clone(value.shape));
      Operation *cast = builder.create(argument.getLoc(), builder.getStringAttr(dialect + ".cast"),
                                       argument, type);
      argument.replaceAllUsesExcept(cast->getResult(0), cast);
    }
  }
  function.setType(
      builder.getFunctionType(function.front().getArgumentTypes(), function.getResultTypes()));
  return copy;
}

std::unique_ptr<reference::HostKernel> Kernel::buildForHost(reference::Freedom freedom) const {
  OwningOpRef<ModuleOp> copy = source().clone();
  if (failed(lowerTensorsToMemrefs(*copy)))
    return nullptr;
  auto parametersOf = [](ArrayRef<Port> ports) {
    auto parameters = llvm::map_range(ports, std::mem_fn(&Port::parameter));
    return std::vector<Parameter>(parameters.begin(), parameters.end());
  };
  return reference::HostKernel::build(*copy, entry, parametersOf(arguments), parametersOf(results),
                                      freedom);
}

} // namespace sluice::driver
