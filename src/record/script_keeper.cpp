#include "cmdwake/record/script_keeper.hpp"

#include "cmdwake/model/call.hpp"
#include "cmdwake/util/digest.hpp"
#include "cmdwake/util/file.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

#include <fcntl.h>

namespace cmdwake::record {

namespace {

constexpr std::size_t k_largest_script = std::size_t{256} << 10U;

std::string key_of_script(const Event& event, std::string_view path) {
  return format("{}\n{}", event.session, with_slashes(path));
}

std::string note_of(const Event& event) {
  return format("{}wrote-{}", store::k_lasting_note, fingerprint({event.session}));
}

std::string mark_of_script(std::string_view path) {
  return fingerprint({path}).substr(0, 15) + '\n';
}

} // namespace

std::string path_written_by(const Event& event, const Writing& writing) {
  const auto& path = writing.path.empty() && !event.targets.empty() ? event.targets.front() : writing.path;
  return resolve_path(event.cwd, path);
}

std::string read_for_hook(const Event& call, const std::string& path, std::size_t limit) {
  const auto project = real_path(call.repo.empty() ? call.cwd : call.repo);
  const auto target = real_path(path);
  const bool is_in_project = is_within(path, project) || is_within(path, call.cwd);
  if ((is_in_project && !is_within(target, project)) || is_special_file(path)) {
    return {};
  }
  const auto file = File::open(is_in_project ? target : path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_NOFOLLOW);
  return file ? file.read_at(0, std::min<std::uint64_t>(file.size(), limit)) : "";
}

void ScriptKeeper::note(Event& event, const std::vector<Writing>& by_command) {
  if (event.kind == EventKind::call_started) { // an id may be used again
    m_calls_without_effect.erase(event.call);
  }
  if (event.kind == EventKind::call_ended && !may_have_had_effect(event.tool_kind, event.outcome)) {
    m_calls_without_effect.insert(event.call);
    return;
  }
  // The client's account of a command may be that of a checkout, whose scripts the session did not write.
  if (event.changes.evidence != ChangeEvidence::client) {
    for (auto& writing : event.writings) {
      remember(event, std::move(writing));
    }
  }
  for (const auto& writing : by_command) {
    remember(event, writing);
  }
  if (event.tool_kind == ToolKind::write && event.writings.empty()) { // a stream may give only the paths
    for (const auto& target : event.targets) {
      remember(event, {.path = target});
    }
  }
}

void ScriptKeeper::remember(const Event& event, Writing writing) {
  constexpr std::size_t k_max_writings_of_script = 100;
  constexpr std::size_t k_max_bytes = std::size_t{16} << 20U;
  const auto path = path_written_by(event, writing);
  if (event.session.empty() || !shell::may_be_script(path)) {
    return;
  }
  if (event.happening) {
    const auto marks = m_notes.get(note_of(event));
    const bool is_own_text = !writing.copy_of || contains(marks, mark_of_script(*writing.copy_of));
    if (const auto mark = mark_of_script(path); is_own_text && !contains(marks, mark)) {
      m_notes.append(note_of(event), mark);
    }
    return;
  }
  if (m_bytes > k_max_bytes) { // logs come one after the other, so the other sessions are most likely over
    std::erase_if(m_written, [&](const auto& entry) { return before(entry.first, "\n") != event.session; });
    m_bytes = 0;
  }
  if (writing.copy_of) {
    writing.text = text_in_log(event, *writing.copy_of);
  }
  auto& all = m_written[key_of_script(event, path)];
  if (all.size() >= k_max_writings_of_script) { // each run goes through them all
    all = {{.time = event.time, .writing = {.text = text_in_log(event, path), .is_whole_file = true}}};
  }
  const bool is_told_again =
      !all.empty() && all.back().call == event.call && all.back().writing.text == writing.text;
  if (!is_told_again && writing.text.size() <= k_largest_script) {
    m_bytes += sizeof(Written) + writing.text.size() + writing.replaced.size();
    all.push_back({event.call, event.time, std::move(writing)});
  }
}

std::string ScriptKeeper::text_on_disk(const Event& run, const std::string& path) const {
  if (!contains(m_notes.get(note_of(run)), mark_of_script(path))) {
    return {};
  }
  return read_for_hook(run, path, k_largest_script);
}

std::string ScriptKeeper::text_in_log(const Event& run, const std::string& path) const {
  const auto all = m_written.find(key_of_script(run, path));
  if (all == m_written.end()) {
    return {};
  }
  std::string text;
  for (const auto& [call, time, writing] : all->second) {
    if (time <= run.time && call != run.call && !m_calls_without_effect.contains(call)) {
      write_into(text, writing);
    }
  }
  return text;
}

std::string ScriptKeeper::excerpt_for(const Event& run, const shell::ScriptUse& use) const {
  const auto text = run.happening ? text_on_disk(run, use.path) : text_in_log(run, use.path);
  return text.empty() ? text : shell::excerpt_of(use, text);
}

} // namespace cmdwake::record
