#include "layers.hpp"

#include "cmdwake/config/toml.hpp"
#include "cmdwake/util/error.hpp"
#include "cmdwake/util/file.hpp"
#include "cmdwake/util/path.hpp"
#include "cmdwake/util/unicode.hpp"

namespace cmdwake::setup {
namespace {

Json walk(Json value, std::initializer_list<std::string_view> steps) {
  for (const auto step : steps) {
    value = value[step];
  }
  return value;
}

void add(Layers& layers, Layer layer) {
  const auto text = read_file(layer.path);
  if (!text || std::ranges::count(layers.files, layer.path, &Layer::path) != 0) {
    return;
  }
  try {
    layer.document = layer.path.ends_with(".toml") ? parse_toml(*text, layer.name())
                                                   : JsonDocument{trim(*text).empty() ? "{}" : *text};
    layer.problem = layer.root().is_object() ? "" : layer.name() + " is not valid JSON";
  } catch (const Error& error) {
    layer.problem = error.what();
  }
  layers.files.push_back(std::move(layer));
}

} // namespace

std::string Layer::name() const {
  return abbreviate_home(path);
}

const Layer* Layers::setting(std::initializer_list<std::string_view> steps) const {
  const auto found = std::ranges::find_if(
      files, [&](const Layer& layer) { return static_cast<bool>(walk(layer.root(), steps)); });
  return found == files.end() ? nullptr : &*found;
}

Json Layers::value(std::initializer_list<std::string_view> steps) const {
  const auto* layer = setting(steps);
  return layer == nullptr ? Json{} : walk(layer->root(), steps);
}

Strings Layers::all(std::initializer_list<std::string_view> steps) const {
  Strings items;
  for (const auto& layer : files) {
    std::ranges::copy(walk(layer.root(), steps).texts(), std::back_inserter(items));
  }
  return items;
}

Layers layers_of(const Agent& agent) {
  const auto project = resolve_path(project_here(), agent.project_folder);
  const bool in_project = project != resolve_path(current_folder(), agent.folder());
  const auto* beside = agent.id == "claude" ? "/settings.local.json" : "/config.toml";
  Layers layers;
  add(layers, {.path = std::string{agent.managed_file}, .managed = true});
  if (in_project) {
    add(layers, {.path = project + beside, .of_project = true});
    add(layers, {.path = agent.project_file(project_here()), .of_project = true});
  }
  if (agent.id == "codex") {
    add(layers, {.path = agent.folder() + beside});
  }
  add(layers, {.path = agent.user_file()});
  return layers;
}

} // namespace cmdwake::setup
