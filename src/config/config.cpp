#include "cmdwake/config/config.hpp"

#include "cmdwake/config/toml.hpp"
#include "cmdwake/util/error.hpp"
#include "cmdwake/util/file.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

#include <algorithm>
#include <cerrno>

namespace cmdwake {
namespace {

Strings list_of(Json value) {
  if (!value.is_array() || value.texts().size() != value.size()) {
    throw std::invalid_argument{R"(it must be a list of strings, such as ["one", "two"])"};
  }
  return value.texts();
}

// Between double quotes TOML reads \b as a backspace, which nobody means in a pattern.
Pattern pattern_of(std::string_view text) {
  return {replace_all(text, "\b", "\\b"), Pattern::Syntax::regex, Pattern::Case::exact};
}

void read_patterns(const Strings& patterns, Config& config) {
  Strings invalid; // by number, since a pattern may spell out a secret
  for (std::size_t i = 0; i < patterns.size(); ++i) {
    try {
      config.secret_patterns.push_back(pattern_of(patterns[i]));
    } catch (const Error&) {
      invalid.push_back(std::to_string(i + 1));
    }
  }
  if (!invalid.empty()) {
    throw std::invalid_argument{
        format("pattern {} is not valid RE2 syntax; the others apply", join(invalid, " and "))};
  }
}

OwnRule rule_of(Json table, const std::vector<OwnRule>& earlier) {
  const std::string id{table["id"].text()};
  const auto is_id_character = [](char c) { return is_lower(c) || is_digit(c) || c == '-' || c == '_'; };
  if (id.empty() || id[0] == '-' || !std::ranges::all_of(id, is_id_character) ||
      listed(id, "low medium high")) {
    throw std::invalid_argument{"it needs an id of small letters, digits and hyphens that is not a severity"};
  }
  if (std::ranges::count(earlier, id, &OwnRule::id) != 0) {
    throw std::invalid_argument{"an earlier rule has that id"};
  }
  const auto severity = lower(table["severity"].text());
  if (!listed(severity, "low medium high")) {
    throw std::invalid_argument{R"(its severity must be "low", "medium" or "high")"};
  }
  if (table["pattern"].text().empty()) {
    throw std::invalid_argument{"it needs a pattern"};
  }
  const auto message = table["message"].text();
  try {
    return {id, severity, pattern_of(table["pattern"].text()),
            message.empty() ? "matches the rule " + id : std::string{message}};
  } catch (const Error& error) {
    throw std::invalid_argument{format("{}; {}", error.what(), error.remedy())};
  }
}

// Whether a setting that cannot be used may have been meant as a rule, or for the guard.
bool may_be_for_rules(std::string_view key, Json value) {
  const bool is_table = value.is_object() || value.at(0).is_object();
  return is_table || (key != "muted_rules" && contains_any(lower(key), {"rule", "guard"})) ||
         listed(key, "id severity pattern");
}

// In TOML, a setting that is written below a rule belongs to that rule. The rule applies all the same.
void check_keys_of_rule(Json table, std::string_view name, Strings& faults, Config& config) {
  for (const auto& [key, value] : table.members()) {
    if (!listed(key, "id severity pattern message") || !value.is_string()) {
      faults.push_back(format("rule {}: cannot use \"{}\": a rule has the strings id, severity, pattern and "
                              "message, and other settings must stand above the first rule",
                              name, key));
      config.protection_in_doubt |= listed(key, "secret_patterns mirror");
      config.rules_in_doubt |= may_be_for_rules(key, value);
    }
  }
}

void read_rules(Json tables, Config& config) {
  if (!tables.is_array()) {
    throw std::invalid_argument{"each rule must start with a line [[rules]]"};
  }
  Strings faults;
  std::size_t number = 0;
  for (const auto table : tables.items()) {
    ++number;
    const auto id = table["id"].text();
    const auto name = id.empty() ? std::to_string(number) : format("\"{}\"", id);
    check_keys_of_rule(table, name, faults, config);
    try {
      config.rules.push_back(rule_of(table, config.rules));
    } catch (const std::invalid_argument& error) {
      faults.push_back(format("rule {}: {}", name, error.what()));
      add_unique(config.broken_rules, id);
      config.rules_in_doubt = true;
    }
  }
  if (!faults.empty()) {
    throw std::invalid_argument{join(faults, "; ") + "; the other rules apply"};
  }
}

void read_setting(std::string_view key, Json value, Config& config) {
  if (key == "secret_patterns") {
    read_patterns(list_of(value), config);
  } else if (key == "trusted_packages") {
    config.trusted_packages = list_of(value);
  } else if (key == "muted_rules") {
    config.muted_rules = list_of(value);
  } else if (key == "guard_rules") {
    config.guard_rules = list_of(value);
  } else if (key == "rules") {
    read_rules(value, config);
  } else if (key == "output_bytes") {
    const auto size = value.integer().value_or(-1);
    if (size < 0 || size > static_cast<std::int64_t>(k_max_output_bytes)) {
      throw std::invalid_argument{format("it must be a number from 0 to {}", k_max_output_bytes)};
    }
    config.output_bytes = static_cast<std::size_t>(size);
  } else if (key == "watch_files") {
    if (!value.is_boolean()) {
      throw std::invalid_argument{"it must be true or false"};
    }
    config.watch_files = value.is_true();
  } else if (key == "mirror") {
    try {
      config.mirror = mirror_destination(value.text());
    } catch (const Error& error) {
      throw std::invalid_argument{error.remedy()};
    }
  } else {
    throw std::invalid_argument{"the settings are secret_patterns, trusted_packages, muted_rules, "
                                "guard_rules, rules, output_bytes, watch_files and mirror"};
  }
}

// Whether a setting that cannot be used may have been meant to mask or to mirror. A table may hold any.
bool may_be_for_protection(std::string_view key, Json value) {
  return value.is_object() ||
         contains_any(lower(key), {"secret", "pattern", "mask", "redact", "mir", "syslog"});
}

void read_settings(Json settings, const std::string& path, Config& config) {
  for (const auto& [key, value] : settings.members()) {
    try {
      read_setting(key, value, config);
    } catch (const std::invalid_argument& error) {
      config.problems.push_back(format("{}: cannot use \"{}\": {}", path, key, error.what()));
      config.protection_in_doubt |= may_be_for_protection(key, value);
      const bool was_judged_rule_by_rule = key == "rules" && value.is_array();
      config.rules_in_doubt |= !was_judged_rule_by_rule && may_be_for_rules(key, value);
    }
  }
}

} // namespace

std::string mirror_destination(std::string_view text) {
  if (text != "syslog" && !starts_with_any(text, {"syslog:/", "/", "~/"})) {
    throw Error{format("cannot mirror to \"{}\"", text), "it is neither syslog nor a full path",
                R"(give "syslog", "syslog:/path/of/socket" or a file's full path)"};
  }
  return expand_home(text);
}

std::string config_path() {
  return folder_from("XDG_CONFIG_HOME", ".config") + "/cmdwake/config.toml";
}

Config parse_config(std::string_view text, const std::string& path) {
  Config config;
  try {
    read_settings(parse_toml(text, path).root(), path, config);
  } catch (const Error& error) {
    const auto rest = salvage_toml(text);
    const std::string_view effect =
        rest.root().size() == 0 ? "no setting applies" : "only the other lines apply";
    config.problems.push_back(format("{}; {} until you {}", error.what(), effect, error.remedy()));
    config.protection_in_doubt = true;
    config.rules_in_doubt = true;
    read_settings(rest.root(), path, config);
  }
  return config;
}

Config load_config() {
  if (home_folder().empty() && environment("XDG_CONFIG_HOME").empty()) {
    return {};
  }
  const auto path = config_path();
  if (const auto text = read_file(path)) {
    return parse_config(*text, path);
  }
  if (errno == ENOENT || errno == ENOTDIR) {
    return {};
  }
  return {.problems = {os_error("cannot read " + path).what()},
          .protection_in_doubt = true,
          .rules_in_doubt = true};
}

Strings own_rule_ids() {
  const auto config = load_config();
  auto ids = config.broken_rules;
  for (const auto& rule : config.rules) {
    ids.push_back(rule.id);
  }
  return ids;
}

std::string usual_store_path() {
  return real_path(home_folder() + "/.local/share/cmdwake/audit.db");
}

std::string store_path(const std::string& given) {
  const auto named = given.empty() ? environment("CMDWAKE_DB") : given;
  return real_path(named.empty() ? folder_from("XDG_DATA_HOME", ".local/share") + "/cmdwake/audit.db"
                                 : named);
}

} // namespace cmdwake
