#pragma once

#include "cmdwake/util/text.hpp"

#include <span>

namespace cmdwake::properties {

// Something that must hold for any bytes. The unit tests try seeded mutations of the seeds, and
// libFuzzer (scripts/fuzz) tries its own.
struct Property {
  std::string_view name;
  void (*check)(std::string_view input); // throws std::logic_error if it does not hold
  Strings (*seeds)();
};

std::span<const Property> all();

} // namespace cmdwake::properties
