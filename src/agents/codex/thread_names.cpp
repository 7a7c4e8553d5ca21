// session_index.jsonl, in which newer releases keep the threads' names. It gains a line with each new name.
#include "formats.hpp"

namespace cmdwake::agents::codex {
namespace {

bool names_a_thread(Json record) {
  return record["id"].is_string() && record["thread_name"].is_string();
}

class ThreadNames : public sources::Format {
public:
  using Format::Format;

  void read(Json record) override {
    m_context.begin_record(parse_timestamp(record["updated_at"].text()));
    m_context.emit_title(m_context.event(EventKind::title, k_id, Route::rollout, record["id"].text()),
                         record["thread_name"].text());
  }
};

} // namespace

const FormatEntry k_thread_names{sources::certain_if<names_a_thread>, sources::make_format<ThreadNames>};

} // namespace cmdwake::agents::codex
