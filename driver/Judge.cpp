#include "driver/Judge.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace sluice::reference;
using llvm::formatv;

namespace sluice::driver {

static constexpr unsigned closeCallVariants = 6;

static std::string spell(Location location) {
  auto place = location->findInstanceOf<FileLineColLoc>();
  return place ? formatv("line {0}", place.getLine()).str() : "an unknown line";
}

FailureOr<Judge> Judge::prepare(const Kernel &kernel, Arguments arguments, Freedom freedom,
                                uint64_t seed) {
  // The run on the host takes many times the arrays' size in memory.
  if (failed(arguments.requireRoom()))
    return failure();
  Judge judge;
  judge.kernel = &kernel;
  judge.host = kernel.buildForHost(freedom);
  if (!judge.host)
    return failure();

  // A run with poison in it serves, unless there is one without.
  std::optional<SourceFault> firstFault;
  bool hasRun = false;
  for (bool isWorthTrying = true; isWorthTrying;) {
    std::vector<Array> values = arguments.make(seed);
    HostRun run = judge.host->run(values);
    std::optional<SourceFault> trouble = run.fault ? run.fault : run.poison;
    if (!firstFault)
      firstFault = run.fault;
    if (!run.fault && (!hasRun || !run.poison)) {
      judge.values = std::move(values);
      judge.expected = std::move(run);
      hasRun = true;
    }
    isWorthTrying = trouble && arguments.avoid(*trouble) && (!hasRun || arguments.hasVariety());
  }
  if (hasRun)
    return judge;
  return emitError(firstFault->location)
         << "the source itself goes wrong on the host: " << firstFault->message
         << "; mend the source, or give arguments that it accepts";
}

/// An element passes if it is right for some way of deciding the close calls.
void Judge::excuseCloseCalls(ArrayRef<Array> actual, std::vector<std::vector<size_t>> &wrong) {
  auto isSettled = [&] { return llvm::all_of(wrong, [](auto &list) { return list.empty(); }); };
  for (unsigned variant = 1; variant <= closeCallVariants && !isSettled(); ++variant) {
    HostRun other = host->run(values, variant);
    for (auto [reference, array, indices] : llvm::zip(other.values, actual, wrong))
      if (reference.plain.shape == array.shape)
        std::erase_if(indices, [&](size_t index) { return reference.accepts(array, index); });
  }
}

Verdict Judge::judge(ArrayRef<Array> actual) {
  Verdict verdict;
  std::vector<std::vector<size_t>> wrong(actual.size());
  for (auto [number, reference, array] : llvm::enumerate(expected.values, actual)) {
    const std::string &name = kernel->port(number).name;
    if (reference.plain.shape != array.shape) {
      verdict.mismatches.push_back(formatv("{0} has shape {1}, but the source gives {2}", name,
                                           formatShape(array.shape),
                                           formatShape(reference.plain.shape)));
      continue;
    }
    wrong[number] = reference.findWrong(array);
    if (size_t weak = reference.countUninformative(); 2 * weak > array.size())
      verdict.notes.push_back(
          formatv("{0} of the {1} elements of {2} are NaN, infinite or lost in rounding, so they "
                  "show little; give data that suits the kernel",
                  weak, array.size(), name));
  }
  if (expected.closeCalls > 0)
    excuseCloseCalls(actual, wrong);

  for (auto [number, reference, indices] : llvm::enumerate(expected.values, wrong))
    if (!indices.empty())
      verdict.mismatches.push_back(formatv("{0}{1}; {2} of {3} elements differ",
                                           kernel->port(number).name,
                                           reference.describe(actual[number], indices.front()),
                                           indices.size(), actual[number].size()));
  if (verdict.mismatches.empty())
    return verdict;
  if (expected.poison)
    verdict.notes.push_back(formatv("the source's own result may be undefined: at {0} {1}",
                                    spell(expected.poison->location), expected.poison->message));
  if (expected.closeCalls > 0)
    verdict.notes.push_back(
        formatv("rounding could decide {0} of the source's comparisons and conversions either way; "
                "--fp strict rules most of that out",
                expected.closeCalls));
  return verdict;
}

} // namespace sluice::driver
