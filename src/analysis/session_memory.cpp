#include "cmdwake/analysis/session_memory.hpp"

#include "cmdwake/util/path.hpp"

#include <algorithm>

namespace cmdwake::analysis {

void SessionMemory::note(const Moment& moment, rules::Legacy& legacy) {
  constexpr std::size_t k_max_work_trees = 200;
  constexpr std::size_t k_max_reads = 3;
  if (!legacy.secret.empty()) {
    m_secret = legacy.secret;
  }
  if (!legacy.web_reads.empty()) {
    legacy.web_reads.resize(1);
    m_web_reads.push_front({{moment.id, legacy.web_reads.front()}, moment.time, m_calls});
    m_web_reads.resize(std::min(m_web_reads.size(), k_max_reads));
  }
  for (const auto& download : legacy.downloads) {
    m_downloads[download.path] = {download.path, download.host};
  }
  std::erase_if(legacy.files_read, [&](const std::string& path) { return !m_downloads.contains(path); });
  for (const auto& path : legacy.files_read) {
    m_downloads[path].examined = true;
  }
  for (const auto& root : legacy.work_trees) {
    if (m_work_trees.size() < k_max_work_trees) {
      add_unique(m_work_trees, root);
    }
  }
  ++m_calls;
}

std::optional<rules::Download> SessionMemory::download_at(const std::string& path) const {
  const auto found = m_downloads.find(path);
  return found == m_downloads.end() ? std::nullopt : std::optional{found->second};
}

std::string SessionMemory::work_tree_around(std::string_view path) const {
  const auto found =
      std::ranges::find_if(m_work_trees, [&](const std::string& root) { return is_within(path, root); });
  return found == m_work_trees.end() ? "" : *found;
}

std::vector<rules::WebRead> SessionMemory::web_reads_before(Time time) const {
  constexpr std::size_t k_max_calls_between = 25;
  constexpr Duration k_max_age = 1h;
  std::vector<rules::WebRead> reads;
  for (const auto& earlier : m_web_reads) {
    if (time - earlier.time <= k_max_age && m_calls - earlier.calls_before <= k_max_calls_between) {
      reads.push_back(earlier.read);
    }
  }
  return reads;
}

} // namespace cmdwake::analysis
