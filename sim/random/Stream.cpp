#include "sim/random/Stream.h"

#include "sim/random/Generator.h"

namespace sluice::random {

using namespace iss;

Stream Generator::stream(Style wanted, size_t steps, llvm::function_ref<void(size_t)> drawStep) {
  style = wanted;
  Stream result;
  size_t taken = 0;
  auto take = [&] {
    return code.contents().drop_front(std::exchange(taken, code.contents().size())).vec();
  };
  layOutMemory();
  result.logged.base = logNext;

  uint32_t jump = code.here();
  code.emit("jal", field::rd(temporary));
  emitTrapHandler();
  code.patch(jump, field::offsetJ(code.here() - jump));
  code.immediate("csrrw", 0, temporary, csr::mtvec);
  setAllRegisters();
  result.opening = take();

  for (size_t step = 0; step < steps && result.isComplete; ++step) {
    drawStep(step);
    result.steps.push_back(take());
    result.isComplete = logNext + 16 * registerBytes < logEnd;
  }
  for (const Area &area : areas)
    result.areas.push_back({area.base, areaBytes});
  result.logged.bytes = logNext - result.logged.base;
  result.free = {logNext, logEnd - logNext};
  result.data = std::move(data);
  result.log = std::move(program.log);
  return result;
}

void Generator::sweepOperation(const VectorOperation &operation, uint32_t form, int elementLog) {
  for (int tries = 0; tries < 1000; ++tries) {
    // Mostly short groups, which are quick to check.
    auto wanted = VectorType::of(elementLog, int(dice.oneOf({0, 1, 2, 2, 2, 3, 3, 3, 4, 5})) - 2);
    Instruction instruction = encode(operation, form);
    if (!wanted.isSupported() || !operation.isLegal(instruction, wanted))
      continue;
    configure(wanted);
    if (isFloatForm(instruction))
      code.immediate("csrrwi", 0, dice.below(5), csr::frm);
    else
      code.immediate("csrrwi", 0, dice.below(4), csr::vxrm);
    return runArithmetic(operation, instruction);
  }
}

Stream drawHazards(const Target &target, uint64_t seed, uint32_t steps) {
  Generator generator(target, {seed});
  return generator.stream(Generator::Style::Dense, steps, [&](size_t) { generator.drawOne(); });
}

Stream sweepOperations(const Target &target, uint64_t seed,
                       llvm::ArrayRef<const VectorOperation *> operations, uint32_t rounds) {
  std::vector<std::tuple<const VectorOperation *, uint32_t, int>> cases;
  for (const VectorOperation *operation : operations)
    for (uint32_t form = 0; form < 7; ++form)
      for (int log = 0; log < 3; ++log)
        if (operation->forms >> form & operation->work.widths >> log & 1)
          cases.emplace_back(operation, form, log);
  Generator generator(target, {seed});
  return generator.stream(Generator::Style::Sweep, rounds * cases.size(), [&](size_t step) {
    auto [operation, form, log] = cases[step % cases.size()];
    generator.sweepOperation(*operation, form, log);
  });
}

Stream sweepAccesses(const Target &target, uint64_t seed, VectorAccess::Mode mode, bool isStore,
                     uint32_t count) {
  Generator generator(target, {seed});
  return generator.stream(Generator::Style::Sweep, count, [&](size_t) {
    for (;;) {
      VectorAccess access(generator.anyAccess(), {});
      if (access.mode == mode && access.isStore == isStore &&
          generator.tryAccess(access.instruction))
        return;
    }
  });
}

} // namespace sluice::random
