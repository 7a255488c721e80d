// The pictures of the page, as SVG elements that use its style sheet.
#pragma once

#include "profile/Profile.h"

namespace sluice::profile {

/// Text that stays text, in an element or in a quoted attribute.
std::string escape(llvm::StringRef text);

constexpr llvm::StringLiteral causeColours[CauseCount] = {"#2a7f62", "#d1495b", "#3d7cc9",
                                                          "#8e5bb5", "#edae49"};

/// A square of colour and its meaning.
std::string legendEntry(llvm::StringRef colour, llvm::StringRef text, double opacity = 1);

/// Both put a cycle at the same place across the page.
std::string drawTimeline(const Profile &profile);
std::string drawScratchpad(const Profile &profile);

struct Roofline {
  double peakOperations, peakBytes; ///< In a cycle.
  double operations, bytes, cycles;

  /// The least cycles that the roof allows for these operations and bytes.
  double bound() const { return std::max(operations / peakOperations, bytes / peakBytes); }
  bool isBusBound() const { return bytes / peakBytes > operations / peakOperations; }
  std::string draw() const;
};

} // namespace sluice::profile
