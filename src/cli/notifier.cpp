#include "cmdwake/cli/notifier.hpp"

#include "cmdwake/agents/agent.hpp"
#include "cmdwake/render/markdown.hpp"
#include "cmdwake/render/notice.hpp"
#include "cmdwake/render/terminal.hpp"
#include "cmdwake/shell/parse.hpp"
#include "cmdwake/util/digest.hpp"
#include "cmdwake/util/file.hpp"
#include "cmdwake/util/format.hpp"

#include <unistd.h>

namespace cmdwake::cli {
namespace {

std::string note_of_untold(const std::string& session) {
  return format("{}untold-{}", store::k_lasting_note, fingerprint({session}));
}

std::optional<Time> last_prompt_in(const std::string& session, const std::string& store) {
  const auto prompts = store::Store{store}.tables().prompts(session);
  if (prompts.empty()) {
    return std::nullopt;
  }
  return prompts.back().time;
}

} // namespace

void Notifier::hear(const Event& event) {
  const bool is_of_stream = traits_of(event.route).from_stream;
  if (event.session.empty() || !(is_of_stream || m_is_asked_for)) {
    return;
  }
  if (is_of_stream) {
    auto& first = m_streams.try_emplace(event.session, event.time).first->second;
    first = std::min(first, event.time);
  } else if (event.kind == EventKind::prompt) {
    m_notes.put_if_new(note_of_untold(event.session), std::to_string(to_millis(event.time)));
  } else if (event.kind == EventKind::turn_ended && event.subagent.empty() && !event.ends_session()) {
    m_turn_end = event;
  }
}

void Notifier::finish(const Deadline& deadline) noexcept {
  try {
    if (m_turn_end) {
      reply_to(*m_turn_end, deadline);
    }
    if (m_streams.empty() || (!m_is_asked_for && isatty(STDERR_FILENO) == 0)) {
      return;
    }
    render::Terminal err{STDERR_FILENO};
    for (const auto& [session, first] : m_streams) { // no agent is waiting any more
      const auto since = std::min(first, last_prompt_in(session, m_store).value_or(first));
      for (const auto& line : notice_for(session, since, "pipe", Deadline{24h})) {
        err.line(err.styled(render::Style::red, line));
      }
    }
  } catch (...) { // NOLINT(bugprone-empty-catch)
  }
}

void Notifier::reply_to(const Event& end, const Deadline& deadline) {
  const auto* agent = agents::find(end.agent);
  if (agent == nullptr || !agent->can_notify_at(end)) {
    return;
  }
  auto since = checked_time(whole_integer(m_notes.get(note_of_untold(end.session))));
  if (!since) {
    since = last_prompt_in(end.session, m_store);
  }
  auto lines = notice_for(end.session, since.value_or(k_earliest), "hook", deadline);
  m_notes.put(note_of_untold(end.session), std::to_string(to_millis(end.time + 1ms)));
  if (agent->facts.notices == agents::NoticeForm::markdown) {
    std::ranges::transform(lines, lines.begin(), render::markdown_code);
  }
  if (!lines.empty()) {
    m_gave_reply = write_all(STDOUT_FILENO, agent->notice_reply(join(lines, "\n")) + "\n");
  }
}

Strings Notifier::notice_for(const std::string& session, Time since, std::string_view channel,
                             const Deadline& deadline) {
  store::Store store{m_store};
  auto turn = analysis::findings_of_turn(session, since, store, m_config, deadline);
  if (!turn.alarms.empty()) { // the user's settings and the project's may both have our hook
    const auto mark = fingerprint({channel, session, std::to_string(turn.alarms.back().call.id)});
    if (!m_notes.put_if_new("told-" + mark, "")) {
      return {};
    }
  }
  const auto option = m_store == usual_store_path() ? "" : " --db " + shell::quote(m_store);
  return render::notice_of(turn, store.tables().unique_prefix(session), option);
}

} // namespace cmdwake::cli
