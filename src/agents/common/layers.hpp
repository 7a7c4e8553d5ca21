#pragma once

#include "cmdwake/agents/check.hpp"
#include "cmdwake/util/json.hpp"
#include "cmdwake/util/time.hpp"

#include <functional>

namespace cmdwake::agents {

// One of the files from which an agent takes its settings, or from which a user might think that it does.
struct Layer {
  std::string path;
  JsonDocument document{""};
  bool managed = false;
  bool of_project = false;
  std::string problem; // why the agent ignores it; empty if it applies
  std::string remedy = "correct the file";

  // What the agent takes from it: nothing, if it has a problem.
  Json root() const;
  std::string name() const;
};

// The way to a nested setting, such as {"sandbox", "enabled"}.
using Steps = std::initializer_list<std::string_view>;

// Those that exist, strongest first.
struct Layers {
  // Says why the agent would reject a file that parses; empty if it would not.
  using Validator = std::function<std::string(std::string_view text, Json settings)>;

  std::vector<Layer> files;

  // Reads the layer's file, JSON or TOML, and adds it as the weakest.
  void add(Layer layer, const Validator& fault_in = {});

  // For settings that the agent takes only from some of its files.
  Layers managed_only() const;
  Layers without_projects() const;
  Layers unchanged_since(Time time) const;

  // The strongest file that sets a key; null if none does.
  const Layer* setting(Steps steps) const;
  Json value(Steps steps) const;
  // For lists, which add up.
  Strings all(Steps steps) const;

  // Throws an Error if the agent ignores that file, since a change to it would do no good.
  void require_sound(const std::string& path) const;

  // The line of `doctor` that says which files its verdicts rest on.
  Check what_was_read() const;
};

} // namespace cmdwake::agents
