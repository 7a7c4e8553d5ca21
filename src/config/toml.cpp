#include "cmdwake/config/toml.hpp"

#include "cmdwake/util/error.hpp"
#include "cmdwake/util/format.hpp"

#include <toml++/toml.h>

#include <sstream>

namespace cmdwake {

JsonDocument parse_toml(std::string_view text, const std::string& path) {
  try {
    std::ostringstream json;
    json << toml::json_formatter{toml::parse(text)};
    return JsonDocument{json.str()};
  } catch (const toml::parse_error& error) {
    throw Error{format("{}, line {}", path, error.source().begin.line), std::string{error.description()},
                "correct the file, which must be TOML in UTF-8"};
  }
}

} // namespace cmdwake
