#include "calls.hpp"
#include "opencode.hpp"

// `opencode run --format json`.
namespace cmdwake::agents::opencode {
namespace {

bool is_stream_line(Json record) {
  return record["sessionID"] && record["timestamp"] && record["type"] && record.any({"part", "error"});
}

class Stream : public PartReader {
public:
  explicit Stream(Context& context) : PartReader(context, Route::stream) {}

  void read(Json record) override {
    if (record["sessionID"].text() != m_session) {
      finish();
      enter_session(record["sessionID"].text());
    }
    const auto type = record["type"].text();
    const auto part = record["part"];
    if (type == "tool_use") { // a call shows once, when it has ended
      read_start(part);
      read_end(part);
    } else if (type == "error" || (type == "step_finish" && part["reason"].text() == "stop")) {
      emit_marker(EventKind::turn_ended);
    } else {
      m_context.pass_over(record);
    }
  }

  void finish() override { catch_up_later(); }
};

} // namespace

const FormatEntry k_stream{sources::certain_if<is_stream_line>, sources::make_format<Stream>};

} // namespace cmdwake::agents::opencode
