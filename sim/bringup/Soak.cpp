// Random streams that check themselves, and cutting down one that fails.
#include "sim/bringup/Builder.h"
#include "sim/bringup/Coverage.h"
#include "sim/bringup/Tests.h"
#include "sim/iss/Disassemble.h"
#include "sim/random/Stream.h"
#include "target/DmaRegisters.h"

namespace sluice::bringup {
namespace {

using Words = random::Stream::Words;

constexpr uint32_t streamSteps = 1200, stepsBetweenSums = 24;

/// An empty step adds all registers to running sums, so that a wrong value outlives its register.
using Steps = std::vector<Words>;

class Soak {
public:
  Soak(const Target &target, uint64_t seed)
      : target(target), seed(seed), stream(random::drawHazards(target, seed, streamSteps)) {
    size_t words = 0, room = (target.code.bytes - 8 * stream.areas[0].bytes) / 4 / 2;
    for (Words &step : stream.steps) {
      words += step.size();
      if (step.empty() || words > room)
        continue;
      steps.push_back(std::move(step));
      if (steps.size() % stepsBetweenSums == 0)
        steps.emplace_back();
    }
  }

  llvm::Expected<Test> make() { return frame(steps, /*watches=*/true); }

  Recipe::Shrunk shrink(llvm::function_ref<bool(const Test &)> fails) {
    auto stillFails = [&](const Steps &candidate) {
      auto test = llvm::expectedToOptional(frame(candidate, /*watches=*/false));
      return test && fails(*test);
    };
    removeWhile(stillFails);
    Steps single;
    for (const Words &step : steps)
      if (step.empty() || llvm::any_of(step, dependsOnItsPlace))
        single.push_back(step);
      else
        for (uint32_t word : step)
          single.push_back({word});
    steps = std::move(single);
    removeWhile(stillFails);

    Recipe::Shrunk shrunk{llvm::cantFail(frame(steps, /*watches=*/false))};
    for (const Words &step : steps) {
      if (step.empty())
        shrunk.listing.emplace_back("(the registers are added to their sums)");
      llvm::append_range(shrunk.listing, llvm::map_range(step, iss::disassemble));
    }
    return shrunk;
  }

private:
  static bool dependsOnItsPlace(uint32_t word) {
    using namespace iss::opcode;
    return llvm::is_contained({branch, jal, jalr}, iss::Instruction{word}.opcode());
  }

  /// Takes out halves, then quarters and so on, from the end, until no single step can go.
  void removeWhile(llvm::function_ref<bool(const Steps &)> stillFails) {
    for (size_t length = std::bit_floor(steps.size()); length;) {
      size_t before = steps.size();
      for (size_t end = steps.size(); end; end -= std::min(end, length)) {
        Steps candidate = steps;
        candidate.erase(candidate.begin() + (end - std::min(end, length)), candidate.begin() + end);
        if (stillFails(candidate))
          steps = std::move(candidate);
      }
      if (length > 1 || steps.size() == before)
        length /= 2;
    }
  }

  /// Called with its return address in `t6`. It saves the registers, whatever state they are in.
  std::string summing() const {
    std::string assembly = text(
        "li t5, {0}; sw t6, 124(t5)\n"
        ".irp n, 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29\n"
        "sw x\\n, 4 * \\n(t5); .endr; csrr t6, mstatus; sw t6, (t5); li t6, 0x6600\n"
        "csrs mstatus, t6; csrrw t6, vstart, zero; sw t6, 256(t5)\n",
        saved);
    for (uint32_t index = 0; index < 32; ++index)
      assembly += text("fsw f{0}, {1}(t5)\n", index, 128 + 4 * index);
    assembly += "csrr t6, vl; sw t6, 260(t5); csrr t6, vtype; sw t6, 264(t5)\n"
                "csrrw t6, fflags, zero; sw t6, 268(t5); csrrw t6, vxsat, zero; sw t6, 272(t5)\n";
    auto vectors = [&](const char *access, uint32_t end) {
      for (uint32_t first = 0; first < end; first += 8)
        assembly +=
            text("li t6, {0}; {1} v{2}, (t6)\n", saved + scalarBytes + first * size, access, first);
    };
    vectors("vs8r.v", 32);
    assembly += text("li x1, {0}; li x2, {1}; li x3, 33; 1: srli t6, x1, 2\n"
                     "vsetvli t6, t6, e32, m8, ta, ma; slli t6, t6, 2; add x4, t5, x2\n"
                     "vle32.v v0, (t5); vle32.v v8, (x4); vmadd.vx v8, x3, v0; vse32.v v8, (x4)\n"
                     "add t5, t5, t6; sub x1, x1, t6; bnez x1, 1b; li t5, {2}\n",
                     stateBytes, sums - saved, saved);
    vectors("vl8re8.v", 16);
    return assembly + "lw x1, 260(t5); lw x2, 264(t5); vsetvl zero, x1, x2\n"
                      ".irp n, 1,2,3,4; lw x\\n, 4 * \\n(t5); .endr; lw t6, 124(t5)\n"
                      "jr t6";
  }

  static std::string nameOfWord(uint32_t offset, uint32_t size) {
    constexpr const char *statusRegisters[] = {"vstart", "vl", "vtype", "fflags", "vxsat"};
    if (offset >= scalarBytes)
      return text("v{0} from byte {1}", (offset - scalarBytes) / size,
                  (offset - scalarBytes) % size);
    if (offset >= 256)
      return statusRegisters[std::min(offset / 4 - 64, 4U)];
    return offset ? text("{0}{1}", offset < 128 ? "x" : "f", offset / 4 % 32) : "mstatus";
  }

  llvm::Expected<Test> frame(const Steps &chosen, bool watches) {
    Builder b(target, seed, Block::Vector);
    b.test.disturbance.stallPercent = seed % 3 * 25;
    b.test.cycleLimit = 4'000'000;
    if (sums + stateBytes > stream.free.base + stream.free.bytes)
      return Test{"its sums do not fit the scratchpad"};
    for (const Segment &segment : stream.data)
      b.place(segment);
    b.place(saved, Words(2 * stateBytes / 4));
    uint32_t jump = b.code.here();
    b.code.emit("jal", 0);
    b.add(summingWords);
    b.code.patch(jump, random::field::offsetJ(b.code.here() - jump));
    auto sum = [&] {
      b.code.emit("jal", random::field::rd(31) |
                             random::field::offsetJ((jump + 4 - b.code.here()) % (1 << 21)));
    };

    b.begin("a random stream");
    b.add(stream.opening);
    MemoryRegion drawn{b.code.here()};
    for (const Words &step : chosen)
      step.empty() ? sum() : b.add(step);
    drawn.bytes = b.code.here() - drawn.base;
    // By their tags alone, which is right whichever steps are left.
    b.code.constant(30, target.dma.base);
    b.add(waits);
    sum();
    b.add("fence; csrw mtvec, zero");
    b.setUpRegisters();

    auto name = [size = size](uint32_t base, const char *prefix) {
      return [=](uint32_t address) { return prefix + nameOfWord(address - base, size); };
    };
    b.begin("a random stream", Block::Core);
    b.checkMemory(saved, 256, name(saved, ""));
    b.begin("a random stream");
    b.checkMemory(saved + 256, stateBytes - 256, name(saved, ""));
    b.checkMemory(sums, stateBytes, name(sums, "the sum of "));
    for (MemoryRegion area : stream.areas) {
      b.begin("a random stream", target.dram.contains(area.base) ? Block::Dma : Block::Vector);
      if (!target.dram.contains(area.base)) {
        b.checkMemory(area.base, area.bytes);
        continue;
      }
      b.transfer({area.base, sums, area.bytes});
      b.wait();
      b.checkMemory(sums, area.bytes, [=, sums = sums](uint32_t address) {
        return text("the word at {0:x8}", area.base + (address - sums));
      });
    }

    CoverageWatch coverage;
    if (watches)
      b.watch = [&](const iss::Hart &hart, const iss::Effects &effects) {
        drawn.contains(effects.pc) ? coverage.see(hart, effects) : coverage.interrupt();
      };
    llvm::Expected<Test> test = b.finish();
    if (test)
      test->covered.assign(coverage.points.begin(), coverage.points.end());
    return test;
  }

  Words waitForEachTag() const {
    std::string assembly;
    for (uint32_t tag = 0; tag < target.dma.tags; ++tag)
      assembly += text("lw t6, {0}(t5)\n", dma::tagWait + 4 * tag);
    return random::assemble(assembly);
  }

  /// The integer registers, the float ones and the status registers, ahead of the vector ones.
  static constexpr uint32_t scalarBytes = 288;

  const Target &target;
  uint64_t seed;
  random::Stream stream;
  Steps steps;
  uint32_t size = target.vector.registerBits / 8, stateBytes = scalarBytes + 32 * size;
  uint32_t saved = llvm::alignTo(stream.free.base, 64), sums = saved + stateBytes;
  Words summingWords = random::assemble(summing()), waits = waitForEachTag();
};

std::string obstacle(const Suite &suite) {
  const Target::Dma &dma = suite.target.dma;
  if (dma.alignment > 1 || std::min({dma.maxRowBytes, dma.maxCount, dma.maxStride}) < 1 << 14)
    return "random transfers need an engine without limits";
  return suite.lacking(VectorFloats | Engine | NoMore | Room);
}

} // namespace

void addSoak(Suite &suite) {
  for (uint32_t index = 1; index <= suite.options.streams; ++index) {
    std::string name = text("soak/stream-{0}", index);
    uint64_t seed = suite.seedOf(name);
    suite.add({Stage::Soak, name,
               [&suite, seed]() -> llvm::Expected<Test> {
                 if (std::string why = obstacle(suite); !why.empty())
                   return Test{why};
                 return Soak(suite.target, seed).make();
               },
               [&suite, seed](llvm::function_ref<bool(const Test &)> fails) {
                 return Soak(suite.target, seed).shrink(fails);
               }});
  }
}

} // namespace sluice::bringup
