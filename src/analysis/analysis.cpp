#include "cmdwake/analysis/analysis.hpp"

#include "cmdwake/analysis/update.hpp"
#include "cmdwake/util/embedded.hpp"
#include "cmdwake/util/path.hpp"

namespace cmdwake::analysis {
namespace {

// A hash of all that bears on a finding or a mask, apart from the record.
std::int64_t digest_of_rules(const Config& config, const std::string& store) {
  Packer all;
  all(std::string{embedded::source_digest()}, store, home_folder());
  all(config.trusted_packages, config.muted_rules, config.mirror);
  for (const auto& rule : config.rules) {
    all(rule.id, rule.severity, rule.pattern.text(), rule.message);
  }
  for (const auto& pattern : config.secret_patterns) {
    all(pattern.text());
  }
  all(read_file(store::scrubbed_file(store)));
  return digest_of(all.bytes);
}

} // namespace

Analysis::Analysis(store::Store& store, const Config& config, Progress progress)
    : m_store(store), m_config(config), m_assessor(config, store.path()), m_progress(std::move(progress)),
      m_cache(store.path(), digest_of_rules(config, store.path())) {}

void Analysis::forget_links() {
  m_links.clear();
  for (auto& [id, known] : m_contexts) {
    known.links = nullptr;
  }
}

// Returns whether it is up to date.
bool Analysis::update(store::Database& cache) {
  if (m_edition != m_cache.edition()) {
    m_edition = m_cache.edition();
    const auto scrubbed_file = store::scrubbed_file(m_store.path());
    auto scrubbed = redact::load_scrubbed(scrubbed_file);
    if (!scrubbed) {
      throw os_error("cannot mask what was scrubbed, for want of " + scrubbed_file);
    }
    m_history.emplace(m_store, cache, commits::Masking{{m_config, std::move(*scrubbed)}});
    m_is_up_to_date = false;
  }
  if (m_is_up_to_date) {
    return true;
  }
  const auto step = update_cache(m_store, cache, m_assessor, m_tracked);
  if (!step) {
    throw m_cache.distrust();
  }
  m_history->look_again();
  forget_links();
  m_sessions_read += step->sessions_read;
  m_progress(m_sessions_read, m_sessions_read + step->sessions_left);
  m_is_up_to_date = step->sessions_left == 0;
  return m_is_up_to_date;
}

void Analysis::take_turn(const std::function<void(store::Database&)>& work) {
  for (bool done = false; !done;) {
    m_cache.take_turn([&](store::Database& cache) {
      done = update(cache);
      if (done) {
        work(cache);
      }
    });
  }
}

void Analysis::with_history(const std::function<void(commits::History&)>& ask) {
  take_turn([&](store::Database& /*cache*/) { ask(*m_history); });
}

void Analysis::fill_cache() {
  with_history([&](commits::History& history) {
    for (const auto& place : m_store.tables().workplaces({})) {
      history.ledger_of(place);
    }
  });
}

commits::Origins Analysis::origins_of(const std::string& repo, const Strings& hashes) {
  commits::Origins origins;
  take_turn([&](store::Database& cache) {
    const auto family = m_history->family_of(repo);
    origins = commits::origins_of(hashes, m_history->repositories().catalog_of(repo), family,
                                  commits::WriteLog{cache});
  });
  return origins;
}

std::vector<Reading> Analysis::writers_of(const std::string& repo, const std::string& file, Time from,
                                          Time to) {
  std::set<Moment> moments;
  take_turn([&](store::Database& cache) {
    std::set<Workplace> places{{repo}};
    for (const auto* ledger :
         repo.empty() ? std::vector<const commits::Ledger*>{} : m_history->family_of(repo)) {
      places.insert({.repo = ledger->place().repo, .elsewhere = ledger->place().elsewhere});
    }
    for (const auto& place : places) {
      const auto all = commits::WriteLog{cache}.between(place, from, to);
      std::vector<const commits::Write*> of_file;
      for (const auto& write : all) {
        if (commits::work_tree_of(write, file)) {
          of_file.push_back(&write);
        }
      }
      commits::drop_onlookers(of_file);
      for (const auto* write : of_file) {
        moments.insert(write->moment);
      }
    }
  });
  return readings(std::vector<Moment>{moments.begin(), moments.end()});
}

std::map<std::string, std::string> Analysis::git_failures() {
  return m_history ? m_history->repositories().git_failures() : std::map<std::string, std::string>{};
}

Analysis::KnownContext& Analysis::context_with_id(std::int64_t id, store::Database& cache) {
  if (const auto found = m_contexts.find(id); found != m_contexts.end()) {
    return found->second;
  }
  KnownContext known;
  unpack(cache.value<std::string>("SELECT context FROM contexts WHERE id = ?", id), known.context);
  if (digest_of(known.context) != id) {
    throw m_cache.distrust();
  }
  return m_contexts.emplace(id, std::move(known)).first->second;
}

void Analysis::add_context_and_links(Reading& reading, KnownContext& known) {
  const auto& context = known.context;
  reading.context = &context;
  if (context.place.repo.empty()) {
    return;
  }
  if (known.links == nullptr) {
    const auto [entry, is_new] = m_links.try_emplace({context.session, context.place});
    if (is_new) {
      entry->second = m_history->ledger_of(context.place).links_of(context.session);
    }
    known.links = &entry->second;
  }
  reading.links = commits::links_of_call(*known.links, reading.moment, reading.commits);
}

// Most often the wanted rows follow each other, and stepping to the next is quicker than a search.
std::vector<Reading> Analysis::read_page(std::span<const Moment> moments, store::Database& cache) {
  std::vector<Reading> page;
  page.reserve(moments.size());
  std::optional<store::Statement> rows;
  for (const auto& wanted : moments) {
    Moment found;
    std::string_view bytes;
    const auto is_next = [&] { return rows && rows->next(found.time, found.id, bytes) && found == wanted; };
    if (!is_next()) {
      rows.reset();
      rows.emplace(
          cache.query("SELECT time, id, reading FROM readings WHERE (time, id) >= (?, ?) ORDER BY time, id",
                      wanted.time, wanted.id));
      if (!is_next()) {
        rows.reset();
        continue;
      }
    }
    auto& reading = page.emplace_back(Reading{wanted});
    const auto context = unpack_reading(bytes, m_assessor, reading);
    if (!context) {
      throw m_cache.distrust();
    }
    add_context_and_links(reading, context_with_id(*context, cache));
    m_uninstalls.add_to_findings(reading.assessment, reading.moment, reading.context->repo);
  }
  return page;
}

std::vector<Reading> Analysis::readings(std::span<const Moment> moments) {
  std::vector<Reading> page;
  take_turn([&](store::Database& cache) { page = read_page(moments, cache); });
  if (page.size() == moments.size()) {
    return page;
  }
  // Hooks go on meanwhile, so a call may be newer than the cache, or have been merged into another.
  m_is_up_to_date = false;
  const store::Snapshot snapshot{m_store.database()};
  take_turn([&](store::Database& cache) {
    page = read_page(moments, cache);
    const auto still_exists = [&](const Moment& moment) {
      const auto call = m_store.tables().call(moment.id);
      return call && call->time == moment.time;
    };
    if (std::ssize(page) < std::ranges::count_if(moments, still_exists)) {
      throw m_cache.distrust();
    }
  });
  return page;
}

} // namespace cmdwake::analysis
