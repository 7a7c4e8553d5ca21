#pragma once

#include "../common/layers.hpp"
#include "cmdwake/agents/file_edit.hpp"

namespace cmdwake::agents::codex {

inline constexpr std::string_view k_full_access = "danger-full-access";
inline constexpr std::string_view k_our_profile = "cmdwake";

// Codex has two ways to say how commands are confined: `sandbox_mode`, and the newer permission profiles.
// Its built-in profiles are the three modes under other names.
struct Confinement {
  std::string name;   // of the mode or the profile
  std::string origin; // the setting that chose it
  bool is_profile = false;

  std::string mode() const;
};

// What the settings let it do.
Checks exposure_of(const Layers& layers);

Confinement confinement_in_force(const Layers& layers);
// Whether a setting chooses one. The default is wider in the projects that the user has answered for.
bool is_chosen(const Layers& layers);
// What the user has to do about credentials, if `--fix` cannot add its profile; empty if it can.
std::string obstacle_to_our_profile(const Layers& layers);
// The full paths that commands in the sandbox cannot read.
Strings hidden_in_sandbox(const Layers& layers);
Strings unasked_install_forms();

// The user's own files with what these checks miss. They only add restrictions.
std::vector<FileEdit> made_safer(const Layers& layers);

} // namespace cmdwake::agents::codex
