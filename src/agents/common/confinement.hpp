#pragma once

#include "cmdwake/util/text.hpp"

#include <array>

// What a safe set-up is, for each agent that `doctor --fix` can give one.
namespace cmdwake::agents {

inline constexpr auto k_run_fix = "run `cmdwake doctor --fix`";

// The commands that should be asked about.
inline constexpr std::array k_install_forms{"pip install",
                                            "pip3 install",
                                            "python -m pip install",
                                            "python3 -m pip install",
                                            "uv add",
                                            "uv pip install",
                                            "uvx",
                                            "pipx install",
                                            "poetry add",
                                            "npm install",
                                            "npm i",
                                            "npx",
                                            "pnpm add",
                                            "yarn add",
                                            "bun add",
                                            "cargo add",
                                            "cargo install",
                                            "go get",
                                            "gem install"};

// "19 usual ways to install, such as pip install".
std::string ways_to_install(const Strings& forms);

// The folders and files with credentials that no coding task needs. ~/.npmrc is not among them: without it
// npm would ask the public registry for a company's private names.
inline constexpr std::array k_credential_folders{"~/.ssh",  "~/.aws",    "~/.gnupg",         "~/.azure",
                                                 "~/.kube", "~/.docker", "~/.config/gcloud", "~/.config/gh"};
inline constexpr std::array k_credential_files{"~/.netrc", "~/.git-credentials", "~/.pypirc"};

// Those of them that lie in none of the `closed` paths, which are full ones.
Strings credentials_outside(const Strings& closed);
// Those worth a warning: ~/.ssh, and the others that exist.
Strings those_in_use(Strings credentials);

// Why this system lets bubblewrap make no sandbox, as in many containers. Empty if it does, or has none to
// try.
std::string why_bubblewrap_fails();

} // namespace cmdwake::agents
