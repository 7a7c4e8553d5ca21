#include "cmdwake/store/search.hpp"

#include "cmdwake/model/call.hpp"
#include "cmdwake/store/journal.hpp"
#include "cmdwake/store/output_signature.hpp"
#include "cmdwake/util/digest.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/unicode.hpp"

#include <numeric>

namespace cmdwake::store {
namespace {

// The calls after the first value, and as many as the second.
constexpr std::string_view k_texts = "SELECT id, command, targets, CASE kind WHEN 'mcp' THEN arguments END "
                                     "FROM calls WHERE id > ? ORDER BY id "
                                     "LIMIT ?";

// Reads the next row of k_texts.
bool next_text(Statement& rows, Seq& id, std::string& text) {
  std::string_view command;
  std::string_view targets;
  std::string_view arguments;
  if (!rows.next(id, command, targets, arguments)) {
    return false;
  }
  text = searchable_text(command, decode_list(targets), arguments);
  return true;
}

// Folded here rather than by SQLite, whose idea of letter case is older than RE2's. It also stops at a
// NUL, and reads two non-characters as U+FFFD.
std::string indexed_form(std::string_view text) {
  auto folded = fold_case(text);
  std::ranges::replace(folded, '\0', ' ');
  if (contains(folded, "\xEF\xBF")) {
    folded = replace_all(folded, "\xEF\xBF\xBE", " "); // U+FFFE
    folded = replace_all(folded, "\xEF\xBF\xBF", " "); // U+FFFF
  }
  return folded;
}

// Each run of three UTF-8 characters.
std::vector<std::string_view> trigrams_of(std::string_view text) {
  std::vector<std::size_t> starts;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool is_continuation_byte = (static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80U;
    if (!is_continuation_byte) {
      starts.push_back(at);
    }
  }
  starts.push_back(text.size());
  std::vector<std::string_view> trigrams;
  for (std::size_t i = 3; i < starts.size(); ++i) {
    trigrams.push_back(text.substr(starts[i - 3], starts[i] - starts[i - 3]));
  }
  return trigrams;
}

// An FTS5 query for texts that hold all of the literals.
// Trigrams that do not overlap narrow a search nearly as well, and there are a third as many to read.
std::string all_of_expression(const Strings& literals) {
  constexpr std::size_t k_max_terms = 12;
  Strings terms;
  for (const auto& literal : literals) {
    if (!is_utf8(literal)) {
      continue;
    }
    const auto form = indexed_form(literal);
    const auto trigrams = trigrams_of(form);
    for (std::size_t i = 0; i < trigrams.size() && terms.size() < k_max_terms; ++i) {
      if (i % 3 == 0 || i + 1 == trigrams.size()) {
        add_unique(terms, format("\"{}\"", replace_all(trigrams[i], "\"", "\"\"")));
      }
    }
  }
  return join(terms, " AND ");
}

// A hash with a random key, so that nobody can prepare edits of the index that cancel out in a sum.
class TrigramHash {
public:
  std::uint32_t operator()(std::string_view trigram) const {
    const std::uint64_t plain = std::hash<std::string_view>{}(trigram);
    const auto mixed = plain * m_key;
    return static_cast<std::uint32_t>(((mixed ^ (mixed >> 32U)) * m_key) >> 32U);
  }

  // Each distinct trigram counts once, as in the index.
  std::uint32_t sum_over(std::string_view text) const {
    std::vector<std::uint32_t> hashes;
    std::ranges::transform(trigrams_of(text), std::back_inserter(hashes), *this);
    std::ranges::sort(hashes);
    hashes.erase(std::unique(hashes.begin(), hashes.end()), hashes.end());
    return std::accumulate(hashes.begin(), hashes.end(), std::uint32_t{0});
  }

private:
  std::uint64_t m_key = static_cast<std::uint64_t>(numeric_fingerprint({random_bytes(16)})) | 1U; // odd
};

} // namespace

Seq SearchIndex::extent() {
  if (!m_extent) {
    m_extent = m_database.value<Seq>("SELECT last_id FROM search_extent");
  }
  return *m_extent;
}

bool SearchIndex::extend(std::int64_t at_least, std::int64_t at_most) {
  constexpr std::int64_t k_bytes_per_call = 500; // so that long commands make a batch no slower
  if (at_least > 0 &&
      !m_database.value<bool>("SELECT 1 FROM calls WHERE id > ? LIMIT 1 OFFSET ?", extent(), at_least - 1)) {
    return false;
  }
  const auto max_bytes = at_most * k_bytes_per_call;
  auto last = extent();
  std::int64_t count = 0;
  std::int64_t bytes = 0;
  {
    auto rows = m_database.query(k_texts, last, at_most);
    for (std::string searched; bytes < max_bytes && next_text(rows, last, searched);) {
      ++count;
      if (const auto text = indexed_form(searched); !text.empty()) {
        m_database.run("INSERT INTO search (rowid, text) VALUES (?, ?)", last, text);
        bytes += std::ssize(text);
      }
    }
  }
  sign_outputs(extent(), last);
  m_database.run("UPDATE search_extent SET last_id = ?", last);
  m_extent = last;
  return count == at_most || bytes >= max_bytes;
}

void SearchIndex::sign_outputs(Seq after_call, Seq last_call) {
  auto rows = m_database.query("SELECT seq, output FROM calls CROSS JOIN journal ON seq = output_event "
                               "WHERE id > ? AND id <= ? AND output NOT NULL",
                               after_call, last_call);
  Seq event = 0;
  for (std::string_view frame; rows.next(event, frame);) {
    m_database.run("REPLACE INTO search_outputs (event, signature) VALUES (?, ?)", event,
                   Blob{signature_of(unpack_output(frame))});
  }
}

std::optional<Seq> SearchIndex::first_wrong_signature() {
  auto rows = m_database.query(
      "SELECT event, signature, output FROM search_outputs LEFT JOIN journal ON seq = event");
  Seq event = 0;
  for (std::string_view signature, frame; rows.next(event, signature, frame);) {
    if (signature != signature_of(unpack_output(frame))) {
      return event;
    }
  }
  return std::nullopt;
}

void SearchIndex::before_change(Seq id, std::string_view new_text) {
  if (id > extent()) {
    return;
  }
  Seq found = 0;
  std::string old_text;
  if (auto row = m_database.query(k_texts, id - 1, 1); !next_text(row, found, old_text) || found != id) {
    old_text.clear();
  }
  if (old_text != new_text) {
    m_database.run("INSERT OR IGNORE INTO search_stale (id) VALUES (?)", id);
  }
}

std::optional<std::vector<Seq>> SearchIndex::candidates(const Pattern& pattern) {
  Strings alternatives;
  for (const auto& literals : pattern.required_literals()) {
    const auto expression = all_of_expression(literals);
    if (expression.empty()) {
      return std::nullopt;
    }
    alternatives.push_back(format("({})", expression));
  }
  if (alternatives.empty()) {
    return std::nullopt;
  }
  auto ids = m_database.column<Seq>(
      "SELECT rowid FROM search WHERE search MATCH ? UNION ALL SELECT id FROM search_stale",
      join(alternatives, " OR "));
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  return ids;
}

// Each call has a checksum. The trigrams of its text are added to it, and those that the index holds for it
// are subtracted, which must leave zero.
std::optional<Seq> SearchIndex::first_fault(const Progress& progress) {
  const auto last = std::min(extent(), m_database.value<Seq>("SELECT max(seq) FROM journal"));
  if (last < extent() || last < 0) {
    return last + 1; // calls yet to come would never be indexed
  }
  std::vector<std::uint32_t> sums(static_cast<std::size_t>(last) + 1);
  const TrigramHash hash;

  Seq id = 0;
  auto rows = m_database.query(k_texts, 0, -1);
  for (std::string text; next_text(rows, id, text) && id <= last;) {
    sums[static_cast<std::size_t>(id)] += hash.sum_over(indexed_form(text));
    progress(static_cast<std::uint64_t>(id), static_cast<std::uint64_t>(last));
  }

  m_database.execute("CREATE VIRTUAL TABLE temp.search_terms USING fts5vocab(main, search, instance)");
  auto terms = m_database.query("SELECT doc, term FROM temp.search_terms");
  for (std::string_view term; terms.next(id, term);) {
    if (id < 0 || id > last) {
      id = 0; // which no call has, so that it shows as a fault
    }
    sums[static_cast<std::size_t>(id)] -= hash(term);
  }
  auto stale = m_database.query("SELECT id FROM search_stale WHERE id BETWEEN 1 AND ?", last);
  while (stale.next(id)) {
    sums[static_cast<std::size_t>(id)] = 0;
  }
  const auto fault = std::ranges::find_if(sums, [](std::uint32_t sum) { return sum != 0; });
  if (fault == sums.end()) {
    return std::nullopt;
  }
  return fault - sums.begin();
}

} // namespace cmdwake::store
