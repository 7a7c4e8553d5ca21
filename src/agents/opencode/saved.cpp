#include "calls.hpp"
#include "opencode.hpp"

// Saved sessions: an export, the rows of the database, or the files that releases before 1.2 wrote.
namespace cmdwake::agents::opencode {
namespace {

// An id starts with the kind of its record.
bool is_saved_record(Json record) {
  const auto id = (record["info"] ? record["info"] : record)["id"].text();
  return starts_with_any(id, {"ses_", "prt_"}) || (id.starts_with("msg_") && record["sessionID"]) ||
         (id.starts_with("msg_") && record["parts"]);
}

class Saved : public PartReader {
public:
  explicit Saved(Context& context) : PartReader(context, Route::transcript) {}

  void read(Json record) override {
    const auto info = record["info"] ? record["info"] : record;
    const auto id = info["id"].text();
    if (id.starts_with("prt_")) {
      read_part(record);
    } else if (id.starts_with("msg_")) {
      read_message(record);
    } else {
      read_session(info);
      for (const auto message : record["messages"].items()) {
        read_message(message);
      }
    }
  }

private:
  void read_session(Json session) {
    note_parent(session["id"].text(), session["parentID"].text());
    enter_session(session["id"].text());
    m_cwd = (session["location"] ? session["location"] : session)["directory"].text();
    // Version 1 does not mark a fork, but only a fork has calls from before its own start.
    m_forked_at = checked_time(session["time"]["created"].integer()).value_or(k_earliest);
    forget_open_calls();
    const auto title = session["title"].text();
    const bool is_placeholder = title.starts_with("New session - ");
    if (!is_placeholder) {
      set_time(checked_time(session["time"]["created"].integer()));
      emit_title(title);
    }
  }

  // In version 1 a message has a role, and parts that may be records of their own. In version 2 it has a
  // type.
  void read_message(Json record) {
    const auto message = record.any({"info", "data"}) ? record.any({"info", "data"}) : record;
    if (record["sessionID"]) {
      enter_session(record["sessionID"].text());
    }
    m_message = (record["info"] ? message : record)["id"].text();
    m_created = checked_time(message["time"]["created"].integer());
    m_is_users = message["role"].text() == "user";
    set_time(m_created);
    const auto type = record["type"].text();
    if (type == "user") {
      read_prompt(message["text"].text(), m_message);
    } else if (type == "synthetic") {
      read_background_end(message["metadata"]);
    } else if (type == "shell") {
      read_typed_command(message);
    }
    for (const auto part : (record["parts"] ? record["parts"] : message["content"]).items()) {
      read_part(part);
    }
    if (type == "idle" || message["finish"].text() == "stop" || message["error"]) {
      set_time(checked_time(message["time"].any({"completed", "created"}).integer()));
      emit_marker(EventKind::turn_ended, m_message);
    }
  }

  void read_part(Json record) {
    const auto part = record["data"] ? record["data"] : record;
    if (record["sessionID"]) {
      enter_session(record["sessionID"].text());
    }
    const auto type = part["type"].text();
    if (type == "text" && m_is_users) {
      set_time(m_created);
      m_next_is_typed = part["text"].text() == "The following tool was executed by the user";
      if (is_typed_text(part)) {
        read_prompt(part["text"].text(), m_message);
      }
    } else if (type == "tool" && listed(part["state"]["status"].text(), "running completed error")) {
      read_start(part, std::exchange(m_next_is_typed, false) ? k_typed_by_user : "");
      read_end(part);
    } else if (!listed(type, "tool subtask")) { // a call that has not begun, and a slash command
      m_context.pass_over(part);
    }
  }

  // The turn shows that the plug-in reported the same prompt.
  void read_prompt(std::string_view text, std::string_view message) {
    m_turn = message;
    emit_prompt(as_typed(text), message);
    m_turn.clear();
  }

  void read_typed_command(Json message) {
    auto end = blank(EventKind::call_ended);
    end.call = message["shellID"] ? message["shellID"].text() : m_message;
    describe_typed_command(end, "shell", message["command"].text());
    set_exit_code(end, message["exit"].integer());
    end.output = (message["output"].is_object() ? message["output"] : message)["output"].text();
    emit_end(std::move(end));
  }

  std::string m_message; // the one to which the next parts belong
  std::optional<Time> m_created;
  bool m_is_users = false;
  bool m_next_is_typed = false;
};

} // namespace

const FormatEntry k_saved{sources::certain_if<is_saved_record>, sources::make_format<Saved>};

// A row's JSON is passed on as it is, so that damage to one row costs no other. Version 2 copies the sessions
// of version 1 with their ids, so a call that is in both sets of tables is stored once.
// Where a table has no column `title`, the name falls through to the outer NULL, so that no call is lost for
// it.
const std::array<SessionQueries, 2> k_queries{{
    {.table = "part",
     .sessions = R"(
       WITH RECURSIVE wanted (id) AS (
         SELECT id FROM session WHERE ?1 IS NULL OR id = ?1
         UNION SELECT session.id FROM session JOIN wanted ON session.parent_id = wanted.id)
       SELECT id, json_object('id', id, 'parentID', parent_id, 'directory', directory,
                              'title', (SELECT title FROM session AS same WHERE same.id = session.id),
                              'time', json_object('created', time_created))
       FROM session, (SELECT NULL AS title) WHERE id IN wanted ORDER BY time_created, id)",
     // Each part comes after its message, less the message's summary, which holds whole files.
     .records = R"(
       SELECT max(message.time_updated, part.time_updated),
              '{"id":' || json_quote(message.id) || ',"sessionID":' || json_quote(?1) || ',"data":' ||
              CASE WHEN json_valid(message.data) THEN json_remove(message.data, '$.summary', '$.system')
                   ELSE message.data END ||
              '}' || char(10) || '{"id":' || json_quote(part.id) || ',"data":' || part.data || '}'
       FROM message JOIN part ON part.message_id = message.id
       WHERE message.session_id = ?1 AND max(message.time_updated, part.time_updated) >= ?2
       ORDER BY message.time_created, message.id, part.id)"},
    {.table = "session_v2",
     .sessions = R"(
       WITH RECURSIVE wanted (id) AS (
         SELECT id FROM session_v2 WHERE ?1 IS NULL OR id = ?1
         UNION SELECT session_v2.id FROM session_v2 JOIN wanted ON session_v2.parent_id = wanted.id)
       SELECT id, json_object('id', id, 'parentID', parent_id, 'directory', directory,
                              'title', (SELECT title FROM session_v2 AS same WHERE same.id = session_v2.id),
                              'time', json_object('created', time_created))
       FROM session_v2, (SELECT NULL AS title) WHERE id IN wanted ORDER BY time_created, id)",
     .records = R"(
       SELECT time_updated, '{"id":' || json_quote(id) || ',"sessionID":' || json_quote(?1) ||
                            ',"type":' || json_quote(type) || ',"data":' || data || '}'
       FROM session_message WHERE session_id = ?1 AND time_updated >= ?2 ORDER BY seq)"},
}};

} // namespace cmdwake::agents::opencode
