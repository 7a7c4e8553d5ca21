#include "cmdwake/timeline/entry.hpp"

#include "cmdwake/model/title.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/unicode.hpp"

namespace cmdwake::timeline {

std::string Entry::title() const {
  return title_of(task);
}

std::string shortened(std::string_view text) {
  constexpr std::size_t k_max_quoted = 1000;
  if (text.size() <= k_max_quoted) {
    return std::string{text};
  }
  return format("{}…", head_of(text, k_max_quoted));
}

Occurrence occurrence_of(const Entry& entry) {
  const auto& call = entry.call;
  return {.call = call.id,
          .time = call.time,
          .action = shortened(entry.action()),
          .outcome = call.outcome,
          .prompt = shortened(entry.prompt),
          .task = shortened(entry.task),
          .title = entry.title(),
          .commit = entry.commit,
          .commit_estimated = entry.commit_estimated,
          .in_repo = !call.repo.empty()};
}

} // namespace cmdwake::timeline
