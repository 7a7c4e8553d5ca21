#include "layers.hpp"

#include "cmdwake/config/toml.hpp"
#include "cmdwake/util/error.hpp"
#include "cmdwake/util/file.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "cmdwake/util/unicode.hpp"

namespace cmdwake::agents {
namespace {

Json walk(Json value, Steps steps) {
  for (const auto step : steps) {
    value = value[step];
  }
  return value;
}

// Returns what is wrong with the file; empty if nothing is.
std::string read_into(Layer& layer, const Layers::Validator& fault_in) {
  const auto text = read_file(layer.path);
  if (!text) {
    return layer.name() + " cannot be read";
  }
  if (!is_utf8(*text) || contains(*text, '\0')) {
    return layer.name() + " is not UTF-8 text";
  }
  try {
    if (layer.path.ends_with(".toml")) {
      layer.document = parse_toml(*text, layer.name());
    } else if (trim(without_byte_order_mark(*text)).empty()) {
      layer.document = JsonDocument{"{}"};
    } else {
      layer.document = JsonDocument{*text};
    }
  } catch (const Error& error) {
    return error.what();
  }
  if (!layer.document.root().is_object()) {
    return layer.name() + " is not valid JSON";
  }
  if (fault_in) {
    if (const auto fault = fault_in(*text, layer.document.root()); !fault.empty()) {
      return format("in {}, {}", layer.name(), fault);
    }
  }
  return {};
}

} // namespace

Json Layer::root() const {
  if (!problem.empty()) {
    return {};
  }
  return document.root();
}

std::string Layer::name() const {
  return abbreviate_home(path);
}

void Layers::add(Layer layer, const Validator& fault_in) {
  if (!path_exists(layer.path) || std::ranges::count(files, layer.path, &Layer::path) != 0) {
    return;
  }
  auto fault = read_into(layer, fault_in);
  if (layer.problem.empty()) {
    layer.problem = std::move(fault);
  }
  files.push_back(std::move(layer));
}

Layers Layers::managed_only() const {
  auto some = *this;
  std::erase_if(some.files, [](const Layer& layer) { return !layer.managed; });
  return some;
}

Layers Layers::without_projects() const {
  auto some = *this;
  std::erase_if(some.files, [](const Layer& layer) { return layer.of_project; });
  return some;
}

Layers Layers::unchanged_since(Time time) const {
  auto some = *this;
  std::erase_if(some.files, [&](const Layer& layer) {
    const auto file = File::open_regular(layer.path);
    return !file || file.modified() > time;
  });
  return some;
}

const Layer* Layers::setting(Steps steps) const {
  for (const auto& layer : files) {
    if (walk(layer.root(), steps)) {
      return &layer;
    }
  }
  return nullptr;
}

Json Layers::value(Steps steps) const {
  if (const auto* layer = setting(steps)) {
    return walk(layer->root(), steps);
  }
  return {};
}

void Layers::require_sound(const std::string& path) const {
  const auto layer = std::ranges::find(files, path, &Layer::path);
  if (layer != files.end() && !layer->problem.empty()) {
    throw Error{"cannot change " + layer->name(), layer->problem, layer->remedy};
  }
}

Check Layers::what_was_read() const {
  Strings names;
  for (const auto& layer : files) {
    if (layer.problem.empty()) {
      names.push_back(layer.name());
    }
  }
  if (names.empty()) {
    names.emplace_back("the defaults");
  }
  return {Check::Status::note,
          format("this follows from {}; command-line options and policy from a server can change it",
                 join(names, ", "))};
}

Strings Layers::all(Steps steps) const {
  Strings items;
  for (const auto& layer : files) {
    append(items, walk(layer.root(), steps).texts());
  }
  return items;
}

} // namespace cmdwake::agents
