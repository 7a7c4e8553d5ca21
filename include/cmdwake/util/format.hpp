#pragma once

#if __has_include(<fmt/base.h>)
#include <fmt/base.h>
#else
#include <fmt/core.h>
#endif

#include <string>

namespace cmdwake {

std::string format_erased(fmt::string_view pattern, fmt::format_args args);

// fmt::format, compiled once. Distributions ship no static fmt, and its header-only mode costs
// seconds in every file. It is an object so that a call with a std::string does not find std::format too.
inline constexpr struct {
  template <typename... Args>
  std::string operator()(fmt::format_string<const Args&...> pattern, const Args&... args) const {
#if FMT_VERSION >= 100000
    return format_erased(pattern.get(), fmt::make_format_args(args...));
#else
    return format_erased(pattern, fmt::make_format_args(args...));
#endif
  }
} format;

} // namespace cmdwake
