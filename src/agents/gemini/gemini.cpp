#include "gemini.hpp"

#include "cmdwake/util/file.hpp"
#include "cmdwake/util/folder.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/json_writer.hpp"
#include "cmdwake/util/path.hpp"

namespace cmdwake::agents::gemini {
namespace {

constexpr Agent::Traits k_facts{
    .id = k_id,
    .title = "Gemini CLI",
    .folder_variable = "GEMINI_CLI_HOME",
    .readable_files = "Gemini CLI sessions and stream-json",
    .log_noun = "session",
    .log_lifetime = "Gemini CLI deletes its sessions after 30 days",
    .uses_powershell_on_windows = true,
    .stream_command = "gemini --output-format stream-json -p",
    .stream_lacks = "a Gemini CLI stream leaves out sub-agents and most exit codes",
    .resume_command = "gemini --resume",
    .notices = NoticeForm::markdown,
};

// Sessions are tmp/PROJECT/chats/session-TIME-ID.jsonl, where ID is the start of the session's id.
Strings find_sessions(const std::string& session, const Deadline& deadline) {
  const auto ending = format("-{}.json", session.substr(0, 8));
  Strings found;
  for (const auto& project : entries_of(folder() + "/tmp")) {
    for (auto& path : entries_of(project + "/chats")) {
      if (path.ends_with(ending) || path.ends_with(ending + "l")) {
        found.push_back(std::move(path));
      }
    }
    if (deadline.passed()) {
      break;
    }
  }
  return found;
}

class Gemini : public Agent {
public:
  Gemini() : Agent(k_facts, gemini::setup(), {.records = {k_chat, k_stream, k_hooks}}) {}

  // The sandbox of macOS keeps it out of its own folder.
  Strings log_folders() const override {
    return {folder() + "/tmp", resolve_path(folder(), "../.cache/.gemini/tmp")};
  }

  bool has_log_name(std::string_view path) const override {
    const bool is_session = base_name(parent_of(path)) == "chats" && base_name(path).starts_with("session-");
    const bool is_subagent = base_name(parent_of(parent_of(path))) == "chats";
    return (is_session || is_subagent) && path.ends_with(".json");
  }

  // Beside the sessions lie saved outputs, which may hold anything.
  bool is_no_log(std::string_view path) const override {
    const auto name = base_name(path);
    const bool is_in_project = parent_of(parent_of(path)).ends_with("/.gemini/tmp");
    return name == "tool-outputs" || (is_in_project && name != "chats");
  }

  std::string cwd_of_log(const std::string& path) const override {
    constexpr std::size_t k_longest_path = 4096;
    const auto chats = path.rfind("/chats/");
    if (chats == npos) {
      return {};
    }
    const auto text = read_file(path.substr(0, chats) + "/.project_root", k_longest_path).value_or("");
    return is_absolute(text) ? std::string{trim(text)} : "";
  }

  Strings logs_of(const sources::SessionFile& session, const Deadline& deadline) const override {
    auto paths = session.path.empty() ? find_sessions(session.session, deadline) : Strings{session.path};
    if (!paths.empty()) {
      const auto subagents = format("{}/{}", parent_of(paths.front()), base_name(session.session));
      append(paths, entries_of(subagents));
    }
    return paths;
  }

  AgentPaths paths() const override {
    return {.credentials = {"/.gemini/oauth_creds.json", "/.gemini/mcp-oauth-tokens.json"},
            .settings = {"/.gemini/settings.json", "/.gemini/trustedFolders.json"},
            .managed_folders = {"/etc/gemini-cli", "/Application Support/GeminiCli"},
            .log_folders = {"/.gemini", "/.gemini/tmp"},
            .scratch = {"/.gemini/tmp/*/plans/*", "/.gemini/tmp/*/memory*"},
            .start_up = {"/.gemini/extensions/", "/.gemini/policies/"},
            .rewritten = {"/.gemini/policies/auto-saved.toml"},
            .unchecked_starts = {"gemini -y"}};
  }

  // A question would hang a headless run, and no payload says whether a run is one.
  std::optional<std::string> guard_reply(const Event& /*start*/, std::string_view doubt) const override {
    return JsonWriter{}
        .add("decision", "deny")
        .add("reason", format("{} The command was not run. Ask the user how to go on.", doubt))
        .finish();
  }

  bool is_present() const override { return is_folder(folder()) || Agent::is_present(); }
};

} // namespace

const Agent& agent() {
  static const Gemini k_agent;
  return k_agent;
}

std::string folder() {
  return resolve_path(folder_from("GEMINI_CLI_HOME", "."), ".gemini");
}

} // namespace cmdwake::agents::gemini
