#include "titles.hpp"

#include "formats.hpp"

#include <algorithm>
#include <utility>

namespace cmdwake::agents::claude {

void Titles::note_message(std::string_view uuid, std::string_view session) {
  if (session != m_session) {
    m_session = session;
    m_messages.clear();
  }
  m_messages.insert(std::hash<std::string_view>{}(uuid));
}

void Titles::read(Json record) {
  const std::string session{record["sessionId"].text()};
  if (record["customTitle"]) {
    m_chosen[session] = record["customTitle"].text();
  } else if (record["aiTitle"]) {
    m_made_up[session] = record["aiTitle"].text();
  } else {
    m_summaries.push_back(
        {std::hash<std::string_view>{}(record["leafUuid"].text()), std::string{record["summary"].text()}});
  }
}

void Titles::emit(sources::Context& context) {
  const auto is_own = [&](const Summary& summary) { return m_messages.contains(summary.last_message); };
  const auto newest = std::find_if(m_summaries.rbegin(), m_summaries.rend(), is_own);
  if (newest != m_summaries.rend()) {
    m_made_up.try_emplace(m_session, newest->text);
  }
  for (const auto& [session, title] : m_made_up) {
    context.emit_title(context.event(EventKind::title, k_id, Route::transcript, session), title);
  }
  for (const auto& [session, title] : m_chosen) {
    auto event = context.event(EventKind::title, k_id, Route::transcript, session);
    event.name = k_chosen_title;
    context.emit_title(std::move(event), title);
  }
  *this = {};
}

} // namespace cmdwake::agents::claude
