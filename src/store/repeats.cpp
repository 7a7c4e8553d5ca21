#include "cmdwake/store/repeats.hpp"

#include "cmdwake/merge/identity.hpp"
#include "cmdwake/model/call_id.hpp"

namespace cmdwake::store {
namespace {

const std::string& key_as_it_came(const Event& event) {
  return event.repeats.empty() ? event.key : event.repeats;
}

bool is_copy(const Remains& stored, const Event& event) {
  if (!stored.pruned) {
    return merge::tells_the_same(stored.event, event);
  }
  // Only the time is left to tell a later call with a repeated id from the one that was pruned.
  const bool id_may_repeat = event.is_about_a_call() && !is_unique_id(event.call);
  return !id_may_repeat || event.estimated || event.time <= stored.event.time;
}

} // namespace

void Repeats::add(Seq seq, const Event& event) {
  m_database.run("INSERT INTO repeats (key, telling, seq) VALUES (?, ?, ?)", event.repeats,
                 merge::content_hash(event), seq);
}

bool Repeats::has(const Event& event) {
  Journal journal{m_database};
  if (!event.former_key.empty() && journal.find(event.former_key)) {
    return true;
  }
  if (event.repeats.empty() && !journal.find(event.key)) {
    return false;
  }
  return std::ranges::any_of(likely_copies_of(event), [&](Seq seq) {
    const auto stored = journal.remains(seq);
    return stored && is_copy(*stored, event);
  });
}

std::vector<Seq> Repeats::likely_copies_of(const Event& event) {
  const auto hash = merge::content_hash(event);
  return with_key_of(event, hash, hash);
}

std::vector<Seq> Repeats::all_with_key_of(const Event& event) {
  using Limits = std::numeric_limits<std::int64_t>;
  return with_key_of(event, Limits::min(), Limits::max());
}

std::vector<Seq> Repeats::with_key_of(const Event& event, std::int64_t lowest_hash,
                                      std::int64_t highest_hash) {
  std::vector<Seq> found;
  Journal journal{m_database};
  if (const auto own = journal.find(event.key)) {
    found.push_back(*own);
  }
  if (!event.repeats.empty()) {
    if (const auto first = journal.find(event.repeats)) {
      found.push_back(*first);
    }
  }
  append(found, m_database.column<Seq>("SELECT seq FROM repeats WHERE key = ? AND telling BETWEEN ? AND ?",
                                       key_as_it_came(event), lowest_hash, highest_hash));
  return found;
}

} // namespace cmdwake::store
