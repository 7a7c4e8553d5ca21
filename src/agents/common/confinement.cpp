#include "confinement.hpp"

#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "cmdwake/util/process.hpp"

#include <algorithm>

namespace cmdwake::agents {

std::string ways_to_install(const Strings& forms) {
  if (forms.size() <= 2) {
    return join(forms, " or ");
  }
  return format("{} usual ways to install, such as {}", forms.size(), forms.front());
}

Strings credentials_outside(const Strings& closed) {
  Strings open{k_credential_folders.begin(), k_credential_folders.end()};
  append(open, k_credential_files);
  std::erase_if(open, [&](const std::string& place) {
    return std::ranges::any_of(closed,
                               [&](const std::string& path) { return is_within(expand_home(place), path); });
  });
  return open;
}

Strings those_in_use(Strings credentials) {
  std::erase_if(credentials, [](const std::string& place) {
    return place != "~/.ssh" && !path_exists(expand_home(place));
  });
  return credentials;
}

std::string why_bubblewrap_fails() {
  const auto program = find_program("bwrap");
  if (program.empty()) {
    return {};
  }
  const auto trial =
      run_to_end({{program, "--ro-bind", "/", "/", "--unshare-net", "--unshare-pid", "/bin/sh", "-c", ":"},
                  current_environment(),
                  "",
                  10s});
  if (trial.succeeded) {
    return {};
  }
  return trial.errors.empty() ? "bwrap fails" : std::string{before(trial.errors, "\n")};
}

} // namespace cmdwake::agents
