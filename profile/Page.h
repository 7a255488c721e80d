// A profile as one HTML page, with no script and no reference to another file.
#pragma once

#include "profile/Profile.h"
#include "sim/Device.h"

namespace sluice::profile {

struct Page {
  const Profile &profile;
  const Target &target;
  const sim::Counters &counters;
  std::string subject; ///< The file that ran.
  std::vector<std::string> problems, remarks;
  std::string plan; ///< Empty where the program was not compiled here.

  std::string print() const;
};

} // namespace sluice::profile
