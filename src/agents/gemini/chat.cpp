#include "../common/session_reader.hpp"
#include "calls.hpp"
#include "cmdwake/util/digest.hpp"
#include "cmdwake/util/path.hpp"
#include "gemini.hpp"

#include <unordered_set>

// A saved session: JSON lines, or from older releases one document.
namespace cmdwake::agents::gemini {
namespace {

constexpr std::string_view k_typed_start = "I ran the following shell command:\n```sh\n";
constexpr std::string_view k_typed_result = "\n```\n\nThis produced the following result:\n```\n";

bool is_header(Json record) {
  return record["sessionId"] && record["projectHash"];
}

// A line of logs.json, which lists a project's prompts.
bool is_logged_prompt(Json record) {
  return record["sessionId"] && record["messageId"].integer() && record["message"].is_string();
}

bool is_chat_line(Json record) {
  if (is_header(record) || is_logged_prompt(record) || record.any({"$set", "$patch", "$rewindTo"})) {
    return true;
  }
  return record["id"] && record["timestamp"] && record["content"] &&
         listed(record["type"].text(), "user gemini info warning error");
}

// The client opens each session with a message that names its folder.
std::string_view folder_in_opening(std::string_view text) {
  auto folder = trim(between(after(text, "**Workspace Directories:**"), "- ", "\n"));
  if (folder.empty()) {
    folder = trim(between(text, "working in the directory: ", "\n"));
  }
  return is_absolute(folder) ? folder : std::string_view{};
}

class Chat : public SessionReader {
public:
  explicit Chat(Context& context) : SessionReader(context, k_id, Route::transcript) {}

  void read(Json record) override {
    if (is_logged_prompt(record)) {
      return; // the session has it too
    }
    if (is_header(record)) {
      read_header(record);
    }
    // Lines that drop or rewind history are not obeyed, since those calls did run.
    const auto about_session = is_header(record) ? record : record["$set"];
    const auto messages = about_session["messages"].items();
    for (const auto message : messages) {
      look_for_folder(message);
    }
    for (const auto message : messages) {
      read_message(message);
    }
    emit_title(about_session["summary"].text());
    if (record["type"]) {
      look_for_folder(record);
      read_message(record);
    }
  }

private:
  void read_header(Json header) {
    forget_open_calls();
    m_ended.clear();
    m_session = header["sessionId"].text();
    m_subagent.clear();
    m_project_hash = header["projectHash"].text();
    const auto folders = header["directories"].texts();
    m_cwd = folders.empty() ? m_context.origin.cwd : folders.front();
    if (header["kind"].text() == "subagent") { // saved as chats/PARENT/ITSELF.jsonl
      m_subagent = m_session;
      if (const auto parent = parent_of(m_context.origin.name); base_name(parent_of(parent)) == "chats") {
        m_session = base_name(parent);
      }
    }
  }

  // Old sessions have only the hash of their folder, against which the paths in their calls can be tried.
  void look_for_folder(Json message) {
    constexpr std::size_t k_longest_path = 1024;
    if (!m_cwd.empty()) {
      return;
    }
    for (const auto call : message["toolCalls"].items()) {
      auto path = call["args"].any({"file_path", "absolute_path", "dir_path", "path"}).text();
      for (path = path.substr(0, k_longest_path); path.size() > 1; path = parent_of(path)) {
        if (to_hex(sha256({path})) == m_project_hash) {
          m_cwd = path;
        }
      }
    }
  }

  void read_message(Json message) {
    const auto time = parse_timestamp(message["timestamp"].text());
    set_time(time);
    const auto type = message["type"].text();
    if (type == "user") {
      read_user(message);
    } else if (type == "gemini" && message["toolCalls"].size() > 0) {
      read_calls(message["toolCalls"], time);
    } else if (type == "gemini" && !text_of(message["content"]).empty()) {
      // If calls are added to the message later, they come after this.
      emit_marker(EventKind::turn_ended, message["id"].text());
    } else {
      m_context.pass_over(message);
    }
  }

  void read_user(Json message) {
    const auto text = text_of(message.any({"displayContent", "content"}));
    if (starts_with_any(text, {"<session_context>", "This is the Gemini CLI."})) {
      if (m_cwd.empty()) {
        m_cwd = folder_in_opening(text);
      }
    } else if (text.starts_with(k_typed_start)) {
      auto end = blank(EventKind::call_ended);
      end.call = message["id"].text();
      describe_typed_command(end, "run_shell_command", between(text, k_typed_start, k_typed_result));
      end.output = without_last_line(after(text, k_typed_result));
      emit_end(std::move(end));
    } else if (!text.empty() && !starts_with_any(text, {"<state_snapshot>", "System: Please continue"})) {
      emit_prompt(trim(text), message["id"].text());
      forget_open_calls();
    }
  }

  // A message is written again each time that one of its calls changes, and a call's time is that of its last
  // change. Old releases write a call only when it has ended, and add later calls to the same message.
  void read_calls(Json calls, std::optional<Time> message_time) {
    auto started = message_time;
    auto last_end = message_time;
    for (const auto call : calls.items()) {
      const auto changed = parse_timestamp(call["timestamp"].text());
      if (changed > last_end) {
        started = std::exchange(last_end, changed);
      }
      const auto id = call_id(m_session, call["id"].text());
      const auto occasion = fingerprint({id, call["timestamp"].text()});
      if (id.empty() || call["name"].text().empty() || m_ended.contains(occasion)) {
        continue;
      }
      const bool has_ended = listed(call["status"].text(), "success error cancelled");
      if (!is_open(id)) {
        set_time(has_ended && changed ? std::min(started, changed) : changed);
        m_asked_for[id] = read_start(id, call);
      }
      if (has_ended) {
        set_time(changed);
        read_end(id, call);
        m_ended.insert(occasion);
      }
    }
  }

  // Returns the command.
  std::string read_start(const std::string& id, Json call) {
    auto start = blank(EventKind::call_started);
    start.call = id;
    if (call["status"].text() == "awaiting_approval") {
      start.asked = true;
    }
    describe_call(start, call["name"].text(), call["args"]);
    auto command = start.command;
    emit_start(std::move(start));
    return command;
  }

  void read_end(const std::string& id, Json call) {
    auto end = end_of(id);
    const auto asked_for = m_asked_for.extract(id);
    if (asked_for && asked_for.mapped() != call["args"]["command"].text()) { // a hook rewrote it
      describe_call(end, call["name"].text(), call["args"]);
    }
    const auto result = call["result"];
    const auto response = (result.is_array() ? result.at(0) : result)["functionResponse"]["response"];
    if (response["error"] || call["status"].text() == "error") {
      read_error(end, (response["error"] ? response["error"] : call["resultDisplay"]).text());
    } else if (call["status"].text() == "success") {
      read_result(end, response["output"].text(), call["resultDisplay"]);
    }
    if (call["status"].text() == "cancelled" && end.outcome != Outcome::denied) {
      end.outcome = Outcome::interrupted;
    }
    emit_end(std::move(end));
  }

  std::string m_project_hash;
  std::unordered_set<std::string> m_ended;
  std::unordered_map<std::string, std::string> m_asked_for; // the command of each open call
};

} // namespace

const FormatEntry k_chat{sources::certain_if<is_chat_line>, sources::make_format<Chat>};

} // namespace cmdwake::agents::gemini
