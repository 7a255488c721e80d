#include "sim/bringup/VectorClasses.h"

#include "sim/random/Assembler.h"

#include "llvm/Support/Regex.h"

namespace sluice::bringup {

llvm::ArrayRef<VectorClass> vectorClasses() {
  static const std::vector<VectorClass> classes = [] {
    // An operation goes to the first whose pattern it matches.
    const std::pair<VectorClass, const char *> rules[] = {
        {{"moves", "integer"}, "vmv.*|vmerge"},
        {{"add-and-logic", "integer"}, "v(add|r?sub|and|x?or)"},
        {{"min-and-max", "integer"}, "v(min|max)u?"},
        {{"shifts", "integer"}, "v(sll|n?sr[la])"},
        {{"carries", "integer"}, "vm?(adc|sbc)"},
        {{"comparisons", "integer"}, "vms(eq|ne|lt|le|gt)u?"},
        {{"saturating", "integer"}, "vs(add|sub)u?|vnclipu?"},
        {{"rounding", "integer"}, "va(add|sub)u?|vsmul|vssr[la]"},
        {{"multiply", "integer"}, "vmul.*|vm(add|acc)|vnms(ub|ac)"},
        {{"divide", "divide"}, "v(div|rem)u?"},
        {{"reductions", "reduce"}, "vw?red.*"},
        {{"widening-add", "integer"}, "vw(add|sub).*|v[sz]ext.*"},
        {{"widening-multiply", "integer"}, "vwm.*"},
        {{"mask-logic", "mask"}, "vm(n?and|x?n?or)n?"},
        {{"mask-scans", "mask"}, "vcpop|vfirst|vms[boi]f|viota|vid"},
        {{"slides", "permute"}, "vslide.*"},
        {{"gathers", "permute"}, "vrgather.*|vcompress"},
        {{"float-moves", "permute", true}, "vf(mv|merge|slide).*"},
        {{"float-multiply-add", "float", true}, "vfn?m(add|sub|acc|sac)"},
        {{"float-divide", "divide", true}, "vf(r?div|sqrt)"},
        {{"float-comparisons", "float", true}, "vmf.*"},
        {{"float-conversions", "float", true}, "vf.?cvt.*"},
        {{"float-reductions", "reduce", true}, "vfred.*"},
        {{"float-arithmetic", "float", true}, "vf(add|r?sub|mul|min|max|sgnj.*|class)"},
        {{"float-estimates", "float", true}, ".*"}};
    std::vector<VectorClass> all;
    std::vector<llvm::Regex> patterns;
    for (const auto &[empty, pattern] : rules) {
      all.push_back(empty);
      patterns.emplace_back("^(" + std::string(pattern) + ")$");
    }
    for (auto table : {iss::integerOperations(), iss::floatOperations(), iss::permuteOperations()})
      for (const iss::VectorOperation &operation : table) {
        auto match =
            llvm::find_if(patterns, [&](auto &each) { return each.match(operation.name); });
        all[match - patterns.begin()].operations.push_back(&operation);
      }
    return all;
  }();
  return classes;
}

const VectorClass &classOf(const iss::VectorOperation &operation) {
  return *llvm::find_if(vectorClasses(), [&](const VectorClass &each) {
    return llvm::is_contained(each.operations, &operation);
  });
}

uint32_t encodingOf(const iss::VectorOperation &operation, uint32_t form, uint32_t source) {
  using namespace random::field;
  return iss::opcode::vector | operation.funct6 << 26 | funct3(form) |
         rs1(operation.selector < 0 ? source : operation.selector) |
         (operation.work.shape.rules & iss::AlwaysMasked ? 0 : unmasked);
}

} // namespace sluice::bringup
