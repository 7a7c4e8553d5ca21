#include "cmdwake/model/line_hashes.hpp"

#include "cmdwake/util/digest.hpp"

#include <unordered_map>

namespace cmdwake {

namespace {

constexpr std::size_t k_hash_size = 5;
constexpr std::size_t k_max_hashes = 5000;
constexpr std::size_t k_shortest_essence = 3;

std::string hash_of_essence(std::string_view essence) {
  if (essence.size() < k_shortest_essence) {
    return {};
  }
  return to_hex(sha256({essence}).substr(0, 3)).substr(0, k_hash_size);
}

// It starts with a letter that is no hex digit, so that it is never taken for a whole line's.
std::string hash_of_piece(std::string_view piece) {
  constexpr std::size_t k_shortest_piece = 5;
  const auto essence = essence_of(piece);
  auto hash = essence.size() < k_shortest_piece ? "" : hash_of_essence(essence);
  if (!hash.empty()) {
    hash[0] = static_cast<char>('g' + std::string_view{"0123456789abcdef"}.find(hash[0]));
  }
  return hash;
}

} // namespace

std::string essence_of(std::string_view text) {
  std::string essence{text};
  std::erase_if(essence, [](char c) { return is_space(c) || c == '"' || c == '\'' || c == ',' || c == ';'; });
  return essence;
}

std::string hash_of_line(std::string_view line) {
  return hash_of_essence(essence_of(line));
}

Strings hashes_of_pieces(std::string_view line) {
  constexpr std::size_t k_max_edges = 100;
  std::vector<std::size_t> edges; // not within a word
  for (std::size_t at = 0; at <= line.size() && edges.size() < k_max_edges; ++at) {
    if (at == 0 || at == line.size() ||
        (!is_space(line[at]) && !(is_alnum(line[at - 1]) && is_alnum(line[at])))) {
      edges.push_back(at);
    }
  }
  Strings hashes;
  for (auto begin = edges.begin(); begin != edges.end(); ++begin) {
    for (auto end = begin + 1; end != edges.end(); ++end) {
      hashes.push_back(hash_of_piece(line.substr(*begin, *end - *begin)));
    }
  }
  std::erase(hashes, "");
  return hashes;
}

void add_hashes_of_new_lines(const Writing& writing, std::string& hashes) {
  std::unordered_map<std::string, int> old_lines;
  for (const auto line : split(writing.replaced, '\n')) {
    ++old_lines[essence_of(line)];
  }
  const auto lines = split(writing.text, '\n');
  for (const auto& line : lines) {
    const auto essence = essence_of(line);
    if (const auto old = old_lines.find(essence); old != old_lines.end() && old->second > 0) {
      --old->second;
      continue;
    }
    if (hashes.size() >= k_max_hashes * k_hash_size) {
      return;
    }
    hashes += hash_of_essence(essence);
    const bool is_open_ended = &line == &lines.back() && !writing.text.ends_with('\n');
    if (!writing.replaced.empty() && (&line == &lines.front() || is_open_ended)) {
      hashes += hash_of_piece(line);
    }
  }
}

bool has_line_hash(std::string_view hashes, std::string_view hash) {
  for (std::size_t at = 0; at < hashes.size(); at += k_hash_size) {
    if (hashes.substr(at, k_hash_size) == hash) {
      return true;
    }
  }
  return false;
}

} // namespace cmdwake
