// `codex exec --json`, from release 0.42's experimental form on.
#include "cmdwake/model/run.hpp"
#include "formats.hpp"
#include "results.hpp"

namespace cmdwake::agents::codex {
namespace {

bool is_stream_line(Json record) {
  const auto type = record["type"].text();
  return starts_with_any(type, {"thread.", "turn.", "item.", "session.created"}) ||
         (type == "error" && record["message"].is_string());
}

// Item ids restart with each run, and two real runs can be alike to the byte. So events are numbered
// within a run, and a saved run's id is left for the recorder to settle, which knows the stored runs.
class Stream : public sources::Format {
public:
  using Format::Format;

  void read(Json record) override {
    const auto type = record["type"].text();
    if (listed(type, "thread.started session.created")) {
      start_run(record.any({"thread_id", "session_id"}).text(), record);
    } else if (listed(type, "turn.completed turn.failed") && !m_run.empty()) {
      auto event = blank(EventKind::turn_ended);
      event.text = record["error"]["message"].text();
      emit(std::move(event));
    } else if (listed(type, "item.started item.completed")) {
      read_item(record, type == "item.completed");
    } else if (type != "item.updated") {
      m_context.pass_over(record);
    }
  }

  void finish() override {
    if (m_context.origin.live && !m_session.empty()) {
      m_context.session_files.push_back({.agent = std::string{k_id}, .session = m_session});
    }
  }

private:
  Event blank(EventKind kind) const { return m_context.event(kind, k_id, Route::stream, m_session); }

  void start_run(std::string_view thread, Json record) {
    finish();
    m_context.estimate_from(thread);
    m_run = m_context.id_for("run").substr(0, 16);
    m_session = !thread.empty() ? std::string{thread} : made_up_session(m_context.id_for(record.dump()));
    m_position = 0;
    m_trail.clear();
    emit(blank(EventKind::session_started));
  }

  void read_item(Json record, bool completed) {
    const auto item = record["item"];
    if (!item.is_object()) {
      throw BadRecord{"a Codex event's \"item\" is missing or is not an object"};
    }
    auto event = blank(completed ? EventKind::call_ended : EventKind::call_started);
    if (!describe_item(event, item)) {
      m_context.pass_over(item);
      return;
    }
    if (m_run.empty()) { // the start of the stream was cut off
      start_run({}, record);
      event.session = m_session;
    }
    event.call = item["id"].is_string() ? std::string{item["id"].text()} : std::to_string(m_position);
    event.lane = Lane::stream;
    if (const auto id = item.any({"call_id", "id"}).text(); id.starts_with("ws_")) {
      event.call = id;
      event.lane = Lane::named;
    }
    if (completed) {
      read_item_end(event, item);
    }
    emit(std::move(event));
  }

  void emit(Event event) {
    m_trail = fingerprint({m_trail, name_of(event.kind), event.call, event.command, join(event.targets, "\n"),
                           event.arguments, name_of(event.outcome),
                           std::to_string(event.exit_code.value_or(0)), event.output})
                  .substr(0, 12);
    event.position = ++m_position;
    if (!m_context.origin.live) {
      event.trail = m_trail; // to recognise the run if release 1 stored it
    }
    if (event.kind == EventKind::call_ended) {
      event.output_size = std::ssize(event.output);
    }
    m_context.emit(std::move(event), {}, {});
    set_run(m_context.events.back(), m_run);
  }

  std::string m_session;
  std::string m_run;
  std::int64_t m_position = 0;
  std::string m_trail;
};

} // namespace

const FormatEntry k_stream{sources::certain_if<is_stream_line>, sources::make_format<Stream>};

} // namespace cmdwake::agents::codex
