#include "cmdwake/rules/memory.hpp"

#include "cmdwake/util/path.hpp"

#include <algorithm>
#include <utility>

namespace cmdwake::rules {

void SessionMemory::note(const Call& call, Seq prompt, Legacy& legacy) {
  constexpr std::size_t k_max_reads = 3;
  for (const auto topic : legacy.topics) {
    if (call_flagged_for(topic, call.outcome) == 0) {
      m_flagged[topic] = {call.id, call.outcome};
    }
  }
  if (!legacy.secret.empty()) {
    m_secret = {call.id, legacy.secret};
  }
  note_files(legacy);
  std::erase_if(legacy.hosts, [&](const std::string& host) { return m_hosts.contains(host); });
  m_hosts.insert(legacy.hosts.begin(), legacy.hosts.end());
  if (!legacy.web_read.empty()) {
    m_web_reads.push_front({{call.id, legacy.web_read}, call.time, m_calls});
    m_web_reads.resize(std::min(m_web_reads.size(), k_max_reads));
  }
  // The person may have allowed it since, and what comes much later has another reason.
  constexpr std::size_t k_calls_after_refusal = 10;
  if (std::exchange(m_prompt, prompt) != prompt || m_calls - m_calls_before_refusal > k_calls_after_refusal) {
    m_refusals.clear();
  }
  for (const auto& [deed, means] : legacy.refused) {
    m_refusals[deed] = {call.id, means};
    m_calls_before_refusal = m_calls;
  }
  if (!legacy.branch.empty()) {
    m_branch = legacy.branch;
    m_recorded_branch = call.branch;
  }
  ++m_calls;
}

void SessionMemory::note_files(Legacy& legacy) {
  constexpr int k_max_made_folders = 200;
  for (const auto& [path, original] : legacy.secret_copies) {
    m_secret_copies[path] = original;
  }
  for (const auto& download : legacy.downloads) {
    m_downloads[download.path] = {download.path, download.host, download.archive};
  }
  std::erase_if(legacy.examined, [&](const std::string& path) { return !m_downloads.contains(path); });
  for (const auto& path : legacy.examined) {
    m_downloads[path].examined = true;
  }
  append(m_made_folders, legacy.made_folders);
  if (m_made_folders.size() > k_max_made_folders) {
    m_made_folders.erase(m_made_folders.begin(), m_made_folders.end() - k_max_made_folders);
  }
}

Seq SessionMemory::call_flagged_for(std::int64_t topic, Outcome outcome) const {
  const auto found = m_flagged.find(topic);
  if (found == m_flagged.end() || progress_of(found->second.outcome) < progress_of(outcome)) {
    return 0;
  }
  return found->second.call;
}

std::string SessionMemory::secret_copied_to(const std::string& path) const {
  const auto found = m_secret_copies.find(path);
  return found == m_secret_copies.end() ? "" : found->second;
}

std::vector<Download> SessionMemory::downloads_around(std::string_view path) const {
  std::vector<Download> downloads;
  for (; !path.empty() && !m_downloads.empty(); path = parent_of(path)) {
    if (const auto found = m_downloads.find(path); found != m_downloads.end()) {
      downloads.push_back(found->second);
    }
  }
  return downloads;
}

std::vector<Source> SessionMemory::web_reads_before(Time time) const {
  constexpr std::size_t k_max_calls_between = 25;
  constexpr Duration k_max_age = 1h;
  std::vector<Source> reads;
  for (const auto& earlier : m_web_reads) {
    if (time - earlier.time <= k_max_age && m_calls - earlier.calls_before <= k_max_calls_between) {
      reads.push_back(earlier.source);
    }
  }
  return reads;
}

std::optional<Source> SessionMemory::refusal_of(const std::string& deed, Seq prompt) const {
  const auto found = m_refusals.find(deed);
  if (prompt != m_prompt || found == m_refusals.end()) {
    return std::nullopt;
  }
  return found->second;
}

std::string_view SessionMemory::branch_of(const Call& call) const {
  const bool is_stale = !call.observed && !m_branch.empty() && call.branch == m_recorded_branch;
  return is_stale ? m_branch : call.branch;
}

const SessionMemory& no_memory() {
  static const SessionMemory empty;
  return empty;
}

} // namespace cmdwake::rules
