#define FMT_HEADER_ONLY 1
#include "cmdwake/util/format.hpp"

#include <fmt/format.h>

namespace cmdwake {

std::string format_erased(fmt::string_view pattern, fmt::format_args args) {
  return fmt::vformat(pattern, args);
}

} // namespace cmdwake
