#include "opencode.hpp"

#include "../common/file_setup.hpp"
#include "cmdwake/util/file.hpp"
#include "cmdwake/util/folder.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

namespace cmdwake::agents::opencode {
namespace {

constexpr Agent::Traits k_facts{
    .id = k_id,
    .title = "opencode",
    .folder_variable = "XDG_DATA_HOME",
    .readable_files = "opencode's database, storage folder, exports and JSON output",
    .log_noun = "session store",
    .stream_command = "opencode run --format json",
    .stream_lacks = "an opencode stream leaves out prompts, sub-agents and calls that never ended",
    .resume_command = "opencode --session",
};

std::string data_folder() {
  return folder_from("XDG_DATA_HOME", ".local/share") + "/opencode";
}

// The one that OPENCODE_DB names; empty if it names no file.
std::string chosen_database() {
  const auto name = environment("OPENCODE_DB");
  return name.empty() || name == ":memory:" ? "" : resolve_path(data_folder(), name);
}

// Other channels than the stable one have databases such as opencode-beta.db.
bool is_database_name(std::string_view path) {
  return (base_name(path).starts_with("opencode") && path.ends_with(".db")) || path == chosen_database();
}

// As in storage/session/PROJECT/ses_ID.json.
bool is_session_file(std::string_view path) {
  return base_name(path).starts_with("ses_") && path.ends_with(".json") &&
         base_name(parent_of(parent_of(path))) == "session";
}

std::string_view id_in_name(std::string_view path) {
  return before(base_name(path), ".json");
}

class Opencode : public Agent {
public:
  Opencode() : Agent(k_facts, opencode::setup(), {.records = {k_saved, k_stream, k_plugin}}) {}

  Strings log_folders() const override {
    const auto database = chosen_database();
    if (database.empty() || parent_of(database) == data_folder()) {
      return {data_folder()};
    }
    return {data_folder(), database};
  }
  bool has_log_name(std::string_view path) const override {
    return is_database_name(path) || is_session_file(path);
  }
  std::span<const SessionQueries> session_queries() const override { return k_queries; }

  // Its folder also holds login tokens and copies of repositories. Messages and parts are read with their
  // session.
  bool is_no_log(std::string_view path) const override {
    const std::string parent{parent_of(path)};
    const auto name = base_name(path);
    if (base_name(parent) == "storage") {
      return name != "session" && is_folder(parent + "/session") && is_folder(parent + "/message");
    }
    const bool is_in_data_folder = base_name(parent) == "opencode" && (parent.ends_with("/share/opencode") ||
                                                                       path_exists(parent + "/opencode.db"));
    const bool is_an_export = name.ends_with(".jsonl") || contains(name, "ses_");
    return is_in_data_folder && name != "storage" && !is_database_name(path) && !is_an_export;
  }

  Strings rest_of_log(const std::string& path) const override {
    Strings rest;
    if (!is_session_file(path)) {
      return rest;
    }
    const auto storage = resolve_path(path, "../../..");
    for (const auto& message : entries_of(format("{}/message/{}", storage, id_in_name(path)))) {
      rest.push_back(message);
      std::ranges::move(entries_of(format("{}/part/{}", storage, id_in_name(message))),
                        std::back_inserter(rest));
    }
    return rest;
  }

  Strings logs_of(const sources::SessionFile& /*session*/, const Deadline& /*deadline*/) const override {
    auto paths = entries_of(data_folder());
    std::erase_if(paths, [](const std::string& path) { return !is_database_name(path); });
    add_unique(paths, chosen_database());
    return paths;
  }

  AgentPaths paths() const override {
    return {.credentials = {"/opencode/auth.json", "/opencode/mcp-auth.json", "/opencode/opencode.db"},
            .settings = {"/opencode/plugins/cmdwake.js", "/.opencode/plugins/cmdwake.js"},
            .managed_folders = {"/etc/opencode", "/Application Support/opencode"},
            .log_folders = {"/.local/share/opencode"},
            .start_up = {"/opencode.json", "/opencode.jsonc", "/.opencode/plugin/", "/.opencode/plugins/",
                         "/.config/opencode/plugin/", "/.config/opencode/plugins/"},
            .unchecked_starts = {"opencode --auto"}};
  }

  std::optional<std::string> guard_reply(const Event& /*start*/, std::string_view doubt) const override {
    return plugin_objection(doubt);
  }

  bool is_present() const override {
    return is_folder(settings_folder()) || is_folder(data_folder()) || Agent::is_present();
  }
};

} // namespace

const Agent& agent() {
  static const Opencode k_agent;
  return k_agent;
}

std::string settings_folder() {
  return folder_from("XDG_CONFIG_HOME", ".config") + "/opencode";
}

} // namespace cmdwake::agents::opencode
