#include "lowering/lanes/LaneCost.h"

#include "lowering/lanes/LaneRecipe.h"

using namespace mlir;

namespace sluice {

static constexpr unsigned cyclesPerDivideBeat = 8;

static bool divides(StringRef intrinsic) {
  return intrinsic.contains("div") || intrinsic.contains("rem") || intrinsic.contains("sqrt");
}

/// The most vectors that wait between two steps for a later one.
static unsigned countTemporaries(ArrayRef<LaneStep> steps) {
  SmallVector<size_t> lastUse(steps.size());
  for (auto [position, step] : llvm::enumerate(steps))
    for (const LaneValue &operand : step.operands)
      if (operand.source == LaneValue::Source::Step && !operand.lane.isMask())
        lastUse[operand.number] = position;
  unsigned most = 0;
  for (size_t position = 1; position < steps.size(); ++position)
    most = std::max<unsigned>(most, llvm::count_if(ArrayRef(lastUse).take_front(position),
                                                   [&](size_t use) { return use >= position; }));
  // One of them can stand where the result will.
  return most ? most - 1 : 0;
}

std::optional<LaneCost> laneCost(StringRef opcode, DictionaryAttr settings, ArrayRef<Type> operands,
                                 ArrayRef<bool> operandIsVector, Type result,
                                 const Target &target) {
  SmallVector<LaneInput, 3> inputs;
  for (auto [type, isVector] : llvm::zip_equal(operands, operandIsVector))
    inputs.push_back({type, isVector});
  std::optional<LaneRecipe> recipe = selectLanes(opcode, settings, inputs, result, target);
  if (!recipe)
    return std::nullopt;

  LaneCost cost{.widestBits = std::max(8U, recipe->result.lane.bits),
                .temporaries = countTemporaries(recipe->steps)};
  for (const LaneStep &step : recipe->steps) {
    if (step.shape == LaneStep::Shape::Bitcast)
      continue;
    unsigned bits = step.lane.bits;
    for (const LaneValue &operand : step.operands)
      if (operand.isVector)
        bits = std::max(bits, operand.lane.bits);
    unsigned slowdown = divides(step.intrinsic) ? cyclesPerDivideBeat : 1;
    bool isFloat = StringRef(step.intrinsic).starts_with("vf");
    cost.instructions += 1;
    cost.datapathBits += bits * slowdown;
    cost.latency += std::max(slowdown, isFloat ? target.core.floatLatency : 1);
    cost.widestBits = std::max(cost.widestBits, bits);
    cost.overwritesOperand = step.shape == LaneStep::Shape::Accumulate &&
                             step.operands[0].source == LaneValue::Source::Input;
  }
  return cost;
}

bool isLaneType(Type element, const Target &target) {
  return !element.isIndex() && laneOf(element, target);
}

} // namespace sluice
