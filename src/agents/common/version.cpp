#include "version.hpp"

#include "cmdwake/util/process.hpp"

#include <map>

namespace cmdwake::agents {

namespace {

std::optional<Version> ask_version(std::string_view program) {
  const auto path = find_program(program);
  if (path.empty()) {
    return std::nullopt;
  }
  const auto output = run_to_end({{path, "--version"}, current_environment(), "", 10s}).output;
  const auto first_digit = std::min(output.find_first_of("0123456789"), output.size());
  const auto parts = split(std::string_view{output}.substr(first_digit), '.');
  if (parts.size() < 3) {
    return std::nullopt;
  }
  const auto major_part = whole_integer(parts[0]);
  const auto minor_part = whole_integer(parts[1]);
  const auto patch = leading_integer(parts[2]);
  if (!major_part || !minor_part || !patch) {
    return std::nullopt;
  }
  return Version{*major_part, *minor_part, *patch};
}

} // namespace

std::optional<Version> version_of(std::string_view program) {
  static std::map<std::string, std::optional<Version>> answers; // a client can take a second to start
  const auto [answer, is_new] = answers.try_emplace(std::string{program});
  if (is_new) {
    answer->second = ask_version(program);
  }
  return answer->second;
}

} // namespace cmdwake::agents
