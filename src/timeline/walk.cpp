#include "cmdwake/timeline/walk.hpp"

#include <unordered_set>

namespace cmdwake::timeline {
namespace {

// The state of one pass over a selection: which commits have been shown, and which are due.
class Walk {
public:
  Walk(Timeline& timeline, const Question& question, const Selection& selection,
       std::optional<commits::Detail> detail, Listener& listener)
      : m_timeline(timeline), m_selection(selection), m_gaps(timeline.gaps_among(question, selection)),
        m_detail(detail), m_listener(listener),
        // With new hashes for the rest, an old one before them would only confuse.
        m_shows_openings(detail && (!question.commits || question.keep_old_hashes)) {}

  void add(std::vector<Entry>& page) {
    const auto news = new_commits_in(page);
    const auto commits = m_timeline.commits_named(news.names, m_detail.value_or(commits::Detail::plain));
    std::size_t next = 0;
    for (auto& entry : page) {
      release(moment_of(entry.call));
      for (; next < commits.size() && news.turns[next].call == entry.call.id; ++next) {
        if (const auto position = news.turns[next].position) {
          m_due.emplace(*position, commits[next]);
        } else {
          m_listener.on_commit(commits[next], true);
        }
      }
      entry.neighbour = m_selection.neighbours.contains(entry.call.id);
      m_listener.on_call(entry);
    }
  }

  // Hands over the commits and gaps that lie before `moment`.
  void release(const Moment& moment) {
    for (;;) {
      const bool commit_due = !m_due.empty() && m_due.begin()->first < moment;
      const bool gap_due = m_next_gap < m_gaps.size() && Moment{m_gaps[m_next_gap].time} < moment;
      if (gap_due && (!commit_due || m_gaps[m_next_gap].time < m_due.begin()->first.time)) {
        m_listener.on_gap(m_gaps[m_next_gap++]);
      } else if (commit_due) {
        m_listener.on_commit(m_due.extract(m_due.begin()).mapped(), false);
      } else {
        return;
      }
    }
  }

private:
  // When to show a commit: at its position, or without one just before the call that brings it up.
  struct Turn {
    Seq call = 0;
    std::optional<Moment> position;
  };
  struct NewCommits {
    std::vector<Timeline::CommitName> names;
    std::vector<Turn> turns;
  };

  std::vector<std::optional<commits::Opening>> openings_of(std::span<const Entry> page) {
    std::vector<std::optional<commits::Opening>> openings(page.size());
    if (!m_shows_openings) {
      return openings;
    }
    m_timeline.analysis().with_history([&](commits::History& history) {
      for (std::size_t i = 0; i < page.size(); ++i) {
        if (!page[i].place.repo.empty()) {
          openings[i] = history.opening_of(page[i].place, page[i].call, page[i].commit);
        }
      }
    });
    return openings;
  }

  NewCommits new_commits_in(std::span<const Entry> page) {
    NewCommits news;
    if (!m_detail) {
      return news;
    }
    const auto openings = openings_of(page);
    for (std::size_t i = 0; i < page.size(); ++i) {
      const auto& entry = page[i];
      const auto add = [&](const std::string& hash, std::optional<Moment> position) {
        if (m_seen[entry.place.repo].insert(hash).second) {
          news.names.push_back({entry.place, hash});
          news.turns.push_back({entry.call.id, position});
        }
      };
      // Later on, a commit that was only pulled would seem to be the work of the calls above it.
      const bool is_first_on_branch = m_branches[entry.place.repo].insert(entry.call.branch).second;
      const auto last_call = std::exchange(m_last_calls[entry.place], entry.call.time);
      const auto& opening = openings[i];
      const bool was_just_made = opening && opening->made_here && opening->time >= last_call;
      if (was_just_made || (opening && is_first_on_branch)) {
        add(opening->hash, std::nullopt);
      }
      for (const auto& link : entry.links) {
        add(link.hash, link.position);
      }
    }
    return news;
  }

  Timeline& m_timeline;
  const Selection& m_selection;
  std::vector<Gap> m_gaps;
  std::size_t m_next_gap = 0;
  std::optional<commits::Detail> m_detail;
  Listener& m_listener;
  bool m_shows_openings;
  std::map<std::string, std::unordered_set<std::string>> m_seen; // these two are by repository
  std::map<std::string, std::set<std::string>> m_branches;
  std::map<Workplace, Time> m_last_calls;
  std::multimap<Moment, Commit> m_due;
};

} // namespace

void walk(Timeline& timeline, const Question& question, const Selection& selection,
          std::optional<commits::Detail> detail, Listener& listener) {
  Walk state{timeline, question, selection, detail, listener};
  timeline.for_each_page(question, selection.moments, [&](std::vector<Entry>& page) { state.add(page); });
  state.release({k_latest + 1ms});
}

} // namespace cmdwake::timeline
