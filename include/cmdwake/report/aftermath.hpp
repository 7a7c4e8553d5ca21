#pragma once

#include "cmdwake/packages/whereabouts.hpp"
#include "cmdwake/timeline/timeline.hpp"

namespace cmdwake::report {

struct Suspect {
  packages::Package package;
  packages::Whereabouts whereabouts;
  Seq removed_by = 0;
};

// What a person needs to know after a call installed a package that may be harmful.
struct Aftermath {
  std::vector<Suspect> suspects;
  std::size_t more_suspects = 0; // that were not looked into
  bool ran_here = false;
  // Files with credentials that exist now. None of them is ever opened.
  Strings within_reach;
  Strings hidden; // by the sandbox
};

// For the call's look-alikes, and for the packages that the person names, as from an advisory. Nothing if
// there are neither. Throws an Error for a name that the call did not install.
std::optional<Aftermath> aftermath_of(const timeline::Entry& entry, const Strings& named,
                                      timeline::Timeline& timeline);

} // namespace cmdwake::report
