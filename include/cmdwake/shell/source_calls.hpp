#pragma once

#include <array>
#include <string_view>

// The calls that are read in the source of Python, JavaScript and the like. Of a script, only the lines that
// have one of them are kept.

namespace cmdwake::shell {

template <typename... Texts>
constexpr std::array<std::string_view, sizeof...(Texts)> source_calls(const Texts&... texts) {
  return {texts...};
}

inline constexpr auto k_calls_of_shells =
    source_calls("system(", "popen(", "execSync(", "subprocess.run(", "subprocess.call(", "check_call(",
                 "check_output(", "Popen(");
inline constexpr auto k_calls_that_remove =
    source_calls("rmtree(", "rmSync(", "rm_rf(", "rmdirSync(", "removeSync(", "fs.rm(", "remove_tree(");
inline constexpr auto k_calls_that_open =
    source_calls(" open(", "=open(", "(open(", ":open(", ",open(", "readFileSync(");
inline constexpr auto k_calls_that_request =
    source_calls(".post(", ".put(", ".get(", "urlopen(", "Request(", "fetch(");
inline constexpr auto k_calls_that_post =
    source_calls("requests.post(", "requests.put(", "httpx.post(", "axios.post(");
inline constexpr auto k_calls_that_query = source_calls(".execute(", ".query(", "RawUnsafe(");
inline constexpr auto k_calls_that_drop_data =
    source_calls(".drop_all(", ".deleteMany()", ".deleteMany({})", ".dropDatabase(", ".flushall(");

constexpr bool has_any_call(std::string_view source, const auto& calls) {
  for (const auto call : calls) { // NOLINT(readability-use-anyofallof): <algorithm> is heavy for a header
    if (source.find(call) != std::string_view::npos) {
      return true;
    }
  }
  return false;
}

} // namespace cmdwake::shell
