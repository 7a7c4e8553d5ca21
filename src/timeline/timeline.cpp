#include "cmdwake/timeline/timeline.hpp"

#include "cmdwake/timeline/liveness.hpp"

#include <algorithm>

namespace cmdwake::timeline {
namespace {

using analysis::Reading;

// The cache is locked while a page is read, and a small one stays in the processor's own cache while it is
// used.
constexpr std::size_t k_page = 256;

std::span<const Moment> page_at(std::size_t start, std::span<const Moment> moments) {
  return moments.subspan(start, std::min(k_page, moments.size() - start));
}

// A call that made two commits led to both.
bool leads_to_any(const Reading& reading, const commits::Origins& origins) {
  return origins.writing_calls.contains(reading.moment.id) ||
         std::ranges::any_of(reading.links, [&](const commits::Link& link) {
           return origins.asked_by_hash.contains(link.hash);
         });
}

bool has_findings_asked_for(const Question& question, const rules::Assessment& assessment) {
  if (!question.flagged && question.rules.empty()) {
    return true;
  }
  return std::ranges::any_of(assessment.findings,
                             [&](const auto& finding) { return question.asks_for(finding); });
}

Entry entry_of(Call call, Reading reading, store::Store& store) {
  const auto& context = *reading.context;
  Entry entry{.call = std::move(call),
              .prompt = store.tables().prompt_text(context.prompt),
              .prompt_id = context.first_report,
              .network = context.network,
              .project = context.project,
              .root = context.root(),
              .place = context.place,
              .links = std::move(reading.links),
              .assessment = std::move(reading.assessment)};
  entry.task = context.task == context.prompt ? entry.prompt : store.tables().prompt_text(context.task);
  entry.call.permission_mode = context.permission_mode;
  entry.call.sandbox = context.sandbox;
  entry.running = is_running(entry.call, store);
  if (!entry.links.empty()) {
    entry.commit = entry.links.front().hash;
    entry.commit_evidence = entry.links.front().evidence;
    entry.commit_estimated = is_estimate(entry.links.front().evidence);
  }
  return entry;
}

} // namespace

void Timeline::restrict_to_commits(Question& question, const std::string& repo, const Strings& hashes) {
  const auto& origins = question.commits.emplace(m_analysis.origins_of(repo, hashes));
  question.repo_of_commits = repo;
  auto from = origins.from;
  for (const auto& [id, last] : origins.sessions) {
    from = std::min(from, m_store.tables().session(id).value_or(Session{.first = k_earliest}).first);
  }
  auto& filter = question.filter;
  filter.repo.clear(); // they may have run in any of its work trees
  filter.since = std::max(filter.since, from);
  filter.until = std::min(filter.until, origins.to + 1s);
}

std::optional<std::vector<git::Change>> Timeline::changes_of(const Question& question) {
  if (!question.commits) {
    return std::nullopt;
  }
  Strings hashes;
  for (const auto& [hash, asked] : question.commits->asked_by_hash) {
    if (hash == asked) {
      hashes.push_back(hash);
    }
  }
  std::vector<git::Change> changes;
  m_analysis.with_history([&](commits::History& history) {
    if (auto* catalog = history.repositories().catalog_of(question.repo_of_commits)) {
      catalog->load_changes(hashes);
      for (const auto& hash : hashes) {
        append(changes, catalog->changes(hash));
      }
    }
  });
  if (changes.empty()) {
    return std::nullopt;
  }
  // A deletion is the one to keep, since more calls can account for it.
  std::ranges::sort(changes, {}, [](const git::Change& change) {
    return std::pair<std::string_view, bool>{change.path, change.kind != ChangeKind::deleted};
  });
  const auto is_same_file = [](const git::Change& a, const git::Change& b) { return a.path == b.path; };
  changes.erase(std::unique(changes.begin(), changes.end(), is_same_file), changes.end());
  return changes;
}

std::vector<Moment> Timeline::candidates_for(const Question& question) {
  auto filter = question.filter;
  filter.session_prompt = question.prompt;
  if (question.running && !filter.outcome) {
    filter.outcome = Outcome::unknown;
  }
  const bool is_by_session =
      question.commits && filter.session.empty() && !question.commits->sessions.contains("");
  if (!is_by_session) {
    return m_store.select(filter);
  }
  std::vector<Moment> candidates;
  for (const auto& [id, last] : question.commits->sessions) {
    filter.session = id;
    filter.until = std::min(question.filter.until, last);
    append(candidates, m_store.select(filter));
  }
  std::ranges::sort(candidates);
  return candidates;
}

bool Timeline::passes(const Question& question, const Reading& reading) {
  if (!has_findings_asked_for(question, reading.assessment) ||
      (question.commits && !leads_to_any(reading, *question.commits)) ||
      (question.file && !question.file->is_named_by(reading))) {
    return false;
  }
  auto tables = m_store.tables();
  const auto matches = [&](Seq prompt) { return question.prompt->found_in(tables.prompt_text(prompt)); };
  if (question.prompt && !matches(reading.context->prompt) && !matches(reading.context->task)) {
    return false;
  }
  const auto call = question.running ? tables.call(reading.moment.id) : std::nullopt;
  return !question.running || (call && is_running(*call, m_store) == true);
}

// Looks at the newest calls first, so that it can stop once it has the `wanted` number. It may give more.
std::vector<Moment> Timeline::select_by_analysis(const Question& question, std::size_t wanted) {
  const auto candidates = candidates_for(question);
  std::vector<Moment> matches;
  for (std::span unread{candidates}; !unread.empty() && matches.size() < wanted;) {
    const auto newest = unread.last(std::min(unread.size(), k_page));
    for (const auto& reading : m_analysis.readings(newest)) {
      if (passes(question, reading)) {
        matches.push_back(reading.moment);
      }
    }
    unread = unread.first(unread.size() - newest.size());
    m_progress(candidates.size() - unread.size(), candidates.size());
  }
  std::ranges::sort(matches);
  return matches;
}

std::uint64_t Timeline::count(const Question& question) {
  if (question.needs_analysis() || question.limit) {
    return select(question).moments.size();
  }
  return m_store.count(question.filter);
}

Selection Timeline::select(const Question& question) {
  std::optional<std::size_t> wanted;
  if (question.limit) {
    wanted = *question.limit + 1; // one more shows whether any are left out
  }
  Selection selection;
  if (question.needs_analysis()) {
    selection.moments = select_by_analysis(question, wanted.value_or(npos));
  } else {
    selection.moments = m_store.select(question.filter, wanted);
  }
  if (question.limit && selection.moments.size() > *question.limit) {
    selection.moments.erase(selection.moments.begin(),
                            selection.moments.end() - static_cast<std::ptrdiff_t>(*question.limit));
    selection.cut = true;
  }
  if (question.context > 0) {
    add_neighbours(question, selection);
  }
  return selection;
}

void Timeline::add_neighbours(const Question& question, Selection& selection) {
  std::map<std::string, std::vector<Moment>> matches;
  for (const auto& moment : selection.moments) {
    if (const auto call = m_store.tables().call(moment.id)) {
      matches[call->session].push_back(moment);
    }
  }
  matches.erase(""); // calls of no known session have no neighbours
  for (const auto& [session, moments] : matches) {
    const auto all = m_store.select({.shell_only = question.filter.shell_only, .session = session});
    std::size_t next = 0; // the first call that no earlier match has brought in
    for (const auto& moment : moments) {
      const auto at = static_cast<std::size_t>(std::ranges::lower_bound(all, moment) - all.begin());
      const auto first = at - std::min(at, question.context);
      const auto end = std::min(all.size(), at + question.context + 1);
      for (next = std::max(next, first); next < end; ++next) {
        const bool is_match = std::ranges::binary_search(moments, all[next]);
        if (!is_match) {
          selection.moments.push_back(all[next]);
          selection.neighbours.insert(all[next].id);
        }
      }
    }
  }
  std::ranges::sort(selection.moments);
}

std::vector<Gap> Timeline::gaps_among(const Question& question, const Selection& selection) {
  const auto& filter = question.filter;
  auto from = filter.since;
  if (selection.cut && !selection.moments.empty()) { // gaps among the calls that were cut are left out too
    from = selection.moments.front().time;
  }
  return m_store.tables().gaps(from, filter.until, filter.agent, filter.session);
}

std::vector<Reading> Timeline::readings_for(const Question& question, std::span<const Moment> page) {
  auto readings = m_analysis.readings(page);
  if (!question.commits || question.keep_old_hashes) {
    return readings;
  }
  const auto& asked_by_hash = question.commits->asked_by_hash;
  for (auto& reading : readings) {
    for (auto& link : reading.links) {
      if (const auto asked = asked_by_hash.find(link.hash); asked != asked_by_hash.end()) {
        link.hash = asked->second;
      }
    }
  }
  return readings;
}

void Timeline::for_each_reading(const Question& question, std::span<const Moment> moments,
                                const std::function<void(Reading&)>& visit) {
  for (std::size_t start = 0; start < moments.size(); start += k_page) {
    m_progress(start, moments.size());
    for (auto& reading : readings_for(question, page_at(start, moments))) {
      visit(reading);
    }
  }
}

void Timeline::for_each_page(const Question& question, std::span<const Moment> moments,
                             const std::function<void(std::vector<Entry>&)>& visit) {
  for (std::size_t start = 0; start < moments.size(); start += k_page) {
    m_progress(start, moments.size());
    auto readings = readings_for(question, page_at(start, moments));
    std::vector<Entry> entries;
    entries.reserve(readings.size());
    {
      const store::Snapshot snapshot{m_store.database()};
      for (auto& reading : readings) {
        if (auto call = m_store.tables().call(reading.moment.id)) {
          entries.push_back(entry_of(std::move(*call), std::move(reading), m_store));
        }
      }
    }
    visit(entries);
  }
}

Entry Timeline::entry_for(Call call) {
  auto readings = m_analysis.readings(std::array{moment_of(call)});
  if (readings.empty()) { // it was merged into another this very moment
    return {.call = std::move(call)};
  }
  return entry_of(std::move(call), std::move(readings.front()), m_store);
}

std::vector<Commit> Timeline::commits_named(std::span<const CommitName> names, commits::Detail detail) {
  std::vector<Commit> found;
  if (names.empty()) {
    return found;
  }
  m_analysis.with_history([&](commits::History& history) {
    found.clear();
    for (const auto& [place, hash] : names) {
      found.push_back(commits::commit_in(history.ledger_of(place), hash));
    }
    history.complete(found, detail);
  });
  return found;
}

} // namespace cmdwake::timeline
