#include "lowering/verify/Memory.h"

#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

namespace sluice::verifying {

/// Each access is compared with each flight, so only the latest are kept.
static constexpr size_t mostFlights = 48;

static LogicalResult noteArray(InFlightDiagnostic error, Value root) {
  if (root)
    error.attachNote(root.getLoc()) << "the array is defined here";
  return error;
}

/// Allocated buffers share their memory; any other array is a memory of its own.
static Memory::Region regionIn(Value root, Footprint footprint) {
  auto buffer = root.getDefiningOp<BufferOp>();
  if (!buffer || !buffer.getOffset())
    return {root, std::move(footprint)};
  footprint.shift(*buffer.getOffset());
  return {Value(), std::move(footprint)};
}

Memory::View Memory::viewOf(Value memref) const {
  if (auto found = views.find(memref); found != views.end())
    return found->second;
  Operation *op = memref.getDefiningOp();
  bool isRoot =
      op ? !op->getNumRegions() && llvm::none_of(op->getOperandTypes(), llvm::IsaPred<MemRefType>)
         : isa<FunctionOpInterface>(memref.getParentBlock()->getParentOp());
  return isRoot ? View{memref, Linear()} : View();
}

const Memory::Layout &Memory::layoutOf(Value memref) {
  auto type = cast<MemRefType>(memref.getType());
  auto [entry, isNew] = layouts.try_emplace(type);
  Layout &layout = entry->second;
  if (int64_t offset = 0; !isNew || failed(type.getStridesAndOffset(layout.strides, offset)))
    return layout;
  layout.elementBytes = storageBytes(type.getElementType());
  layout.isKnown = llvm::all_of(layout.strides, llvm::isInt<32>);
  if (layout.isKnown && type.hasStaticShape()) {
    layout.span.emplace(0, layout.elementBytes);
    for (auto [stride, size] : llvm::zip(layout.strides, type.getShape()))
      layout.span->repeat(stride * layout.elementBytes, std::max<int64_t>(size, 1));
  }
  return layout;
}

LogicalResult Memory::checkSubscript(Operation *op, Value memref, unsigned dim, const Number &first,
                                     int64_t count) {
  if (!first || !checksBounds)
    return success();
  auto type = cast<MemRefType>(memref.getType());
  auto [low, high] = numbers.range(*first);
  high += count - 1;
  if (low >= 0 && (type.isDynamicDim(dim) || high < type.getDimSize(dim)))
    return success();
  return noteArray(emitError(op->getLoc())
                       << "out of bounds: subscript " << dim << " reaches "
                       << (low < 0 ? low : high) << " in " << type << "; keep it inside the array",
                   viewOf(memref).root);
}

LogicalResult Memory::takeSlot(SlotOp slot) {
  View view = viewOf(slot.getBuffer());
  Number index = numbers[slot.getIndex()];
  view.offset =
      Evaluator::addScaled(view.offset, index, layoutOf(slot.getBuffer()).strides.front());
  setView(slot, view);
  return slot->use_empty() ? success() : checkSubscript(slot, slot.getBuffer(), 0, index);
}

FailureOr<std::optional<Memory::Region>>
Memory::locate(Operation *op, Value memref, ArrayRef<Number> indices, ArrayRef<Repeat> repeats) {
  const Layout &layout = layoutOf(memref);
  Number element = layout.isKnown ? Number(Linear()) : std::nullopt;
  for (auto [index, stride] : llvm::zip(indices, layout.strides))
    element = Evaluator::addScaled(element, index, stride);
  if (!element)
    return std::optional<Region>();

  auto footprintFrom = [&](const Linear &first) {
    Footprint footprint(first.constant * layout.elementBytes, layout.elementBytes);
    for (auto [factor, count] : llvm::zip(first.factors, numbers.counts))
      footprint.repeat(factor * layout.elementBytes, count);
    for (Repeat repeat : repeats)
      footprint.repeat(repeat.stride * layout.elementBytes, repeat.count);
    return footprint;
  };
  View view = viewOf(memref);
  Footprint local = footprintFrom(*element);
  if (checksBounds && layout.span &&
      (local.first() < layout.span->first() || local.last() > layout.span->last())) {
    int64_t outside = local.first() < layout.span->first() ? local.first() : local.last();
    return noteArray(emitError(op->getLoc())
                         << "out of bounds: this reaches element "
                         << llvm::divideFloorSigned(outside, layout.elementBytes) << " of "
                         << memref.getType() << "; keep it inside the array",
                     view.root);
  }
  element = Evaluator::addScaled(element, view.offset, 1);
  if (!element || !view.root)
    return std::optional<Region>();
  return std::optional(regionIn(view.root, footprintFrom(*element)));
}

LogicalResult Memory::checkFlights(Operation *op, bool isWrite, const Region &region) const {
  for (const Flight &flight : flights) {
    bool isBeingWritten = flight.written && flight.written->overlaps(region);
    if (!isBeingWritten && !(isWrite && flight.read && flight.read->overlaps(region)))
      continue;
    InFlightDiagnostic error = emitError(op->getLoc());
    error << "this " << (isWrite ? "writes" : "reads") << " data that a transfer in flight "
          << (isBeingWritten ? "writes" : "reads") << "; wait on that transfer's tag first";
    error.attachNote(flight.op->getLoc()) << "the transfer starts here";
    return error;
  }
  return success();
}

LogicalResult Memory::access(Operation *op, bool isWrite, Value memref, ArrayRef<Number> indices,
                             ArrayRef<Repeat> repeats) {
  FailureOr<std::optional<Region>> region = locate(op, memref, indices, repeats);
  if (failed(region))
    return failure();
  return *region ? checkFlights(op, isWrite, **region) : success();
}

FailureOr<std::optional<Memory::Region>> Memory::locateSide(TransferOp transfer, Value memref,
                                                            ValueRange indices, ValueRange strides,
                                                            ArrayRef<int64_t> sizes) {
  auto first = llvm::map_to_vector(indices, [&](Value index) { return numbers[index]; });
  SmallVector<Repeat> repeats;
  for (auto [dim, size] : llvm::enumerate(sizes)) {
    std::optional<int64_t> stride;
    if (!strides.empty()) {
      stride = constantOf(numbers[strides[dim]]);
    } else {
      unsigned along = indices.size() - sizes.size() + dim;
      if (failed(checkSubscript(transfer, memref, along, first[along], size)))
        return failure();
      if (const Layout &layout = layoutOf(memref); layout.isKnown)
        stride = layout.strides[along];
    }
    // With a stride unknown, the first row alone is sure.
    repeats.push_back({stride.value_or(0), size});
  }
  return locate(transfer, memref, first, repeats);
}

std::optional<Memory::Region> Memory::tagsAt(Value tags, const Number &index) {
  View view = viewOf(tags);
  if (!view.root)
    return std::nullopt;
  if (auto slot = constantOf(Evaluator::addScaled(view.offset, index, 1)))
    return regionIn(view.root, Footprint(*slot, 1));
  auto type = cast<MemRefType>(view.root.getType());
  if (!type.hasStaticShape())
    return std::nullopt;
  return regionIn(view.root, Footprint(0, std::max<int64_t>(type.getNumElements(), 1)));
}

LogicalResult Memory::start(TransferOp transfer) {
  if (failed(checkSubscript(transfer, transfer.getTags(), 0, numbers[transfer.getTag()])))
    return failure();
  SmallVector<int64_t> sizes;
  for (Value operand : transfer.getSizes())
    sizes.push_back(constantOf(numbers[operand]).value_or(0));
  if (auto *least = llvm::min_element(sizes); least != sizes.end() && *least <= 0) {
    if (*least == 0 || !checksBounds)
      return success();
    return emitError(transfer.getLoc())
           << "a size of this transfer is " << *least << "; clip it at zero";
  }

  auto read = locateSide(transfer, transfer.getSource(), transfer.getSourceIndices(),
                         transfer.getSourceStrides(), sizes);
  if (failed(read) || (*read && failed(checkFlights(transfer, /*isWrite=*/false, **read))))
    return failure();
  auto written = locateSide(transfer, transfer.getDestination(), transfer.getDestinationIndices(),
                            transfer.getDestinationStrides(), sizes);
  if (failed(written) || (*written && failed(checkFlights(transfer, /*isWrite=*/true, **written))))
    return failure();
  if (*read && *written && (*read)->overlaps(**written))
    return emitError(transfer.getLoc(),
                     "this transfer overwrites its own source; go through another buffer");

  if (flights.size() == mostFlights)
    flights.erase(flights.begin());
  if (std::optional<Region> tags = tagsAt(transfer.getTags(), numbers[transfer.getTag()]))
    flights.push_back({transfer, started++, *tags, *read, *written});
  return success();
}

LogicalResult Memory::wait(WaitOp wait) {
  Number index = numbers[wait.getTag()];
  std::optional<Region> tags = tagsAt(wait.getTags(), index);
  std::erase_if(flights,
                [&](const Flight &flight) { return !tags || tags->overlaps(flight.tags); });
  return checkSubscript(wait, wait.getTags(), 0, index);
}

void Memory::forgetFlightsOn(Value tags) {
  while (auto slot = tags.getDefiningOp<SlotOp>())
    tags = slot.getBuffer();
  std::optional<Region> all;
  if (tags.getDefiningOp<BufferOp>())
    all = tagsAt(tags, std::nullopt);
  std::erase_if(flights, [&](const Flight &flight) { return !all || all->overlaps(flight.tags); });
}

void Memory::forgetFlightsSince(unsigned number) {
  std::erase_if(flights, [&](const Flight &flight) { return flight.number >= number; });
}

LogicalResult Memory::finish(Operation *exit) const {
  if (flights.empty())
    return success();
  InFlightDiagnostic error = emitError(exit->getLoc());
  error << "the kernel returns with a transfer in flight; wait on its tag first";
  error.attachNote(flights.front().op->getLoc()) << "the transfer starts here";
  return error;
}

} // namespace sluice::verifying
