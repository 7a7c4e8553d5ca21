#include "cmdwake/timeline/line_report.hpp"

#include "cmdwake/git/repository.hpp"
#include "cmdwake/git/work_tree.hpp"
#include "cmdwake/model/line_hashes.hpp"
#include "cmdwake/timeline/timeline.hpp"
#include "cmdwake/util/error.hpp"
#include "cmdwake/util/file.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"
#include "cmdwake/util/process.hpp"

#include <algorithm>

namespace cmdwake::timeline {

namespace {

// How long a line may have waited for its commit.
constexpr Duration k_longest_wait = 30 * 24h;

// What the record has of the text that a call wrote.
class WrittenText {
public:
  WrittenText(const Call& call, store::Store& store) : m_hashes(store.text_event_of(call).lines) {
    // A heredoc, an `echo` or inline code has the text itself.
    const auto command = without_escapes(call.command);
    m_command = essence_of(command);
    for (const auto line : split(command, '\n')) {
      m_pieces.insert(essence_of(line));
      for (const auto word : split(line, ' ')) {
        m_pieces.insert(essence_of(word));
      }
    }
  }

  bool has(std::string_view line) const {
    constexpr std::size_t k_shortest_within_a_piece = 6;
    const auto hash = hash_of_line(line);
    if (hash.empty()) {
      return false;
    }
    const auto essence = essence_of(without_escapes(line));
    return has_line_hash(m_hashes, hash) || m_pieces.contains(essence) ||
           (essence.size() >= k_shortest_within_a_piece && contains(m_command, essence));
  }

  bool has_any_of(const Strings& hashes) const {
    return std::ranges::any_of(hashes,
                               [&](const std::string& hash) { return has_line_hash(m_hashes, hash); });
  }

private:
  static std::string without_escapes(std::string_view text) {
    return replace_all(replace_all(text, "\\n", "\n"), "\\", "");
  }

  std::string m_hashes;
  std::string m_command;
  std::set<std::string> m_pieces; // the command's lines and words
};

// The line as one commit has it, or the work tree, and the calls that wrote to its file before that.
struct LineVersion {
  git::LineOrigin origin;
  Strings lines;               // of the whole file
  std::vector<Call> own_calls; // that led to this very commit; all lists are oldest first
  std::vector<Call> other_calls;

  const std::string& line() const { return lines.at(static_cast<std::size_t>(origin.line - 1)); }

  bool has_line_once() const {
    const auto essence = essence_of(line());
    return std::ranges::count(lines, essence, essence_of) == 1;
  }

  // Which of the lines around it the call wrote too. A line counts for more than all that are farther away.
  std::uint64_t weight_of_neighbours_in(const WrittenText& text) const {
    constexpr std::int64_t k_reach = 20;
    std::uint64_t weight = 0;
    for (std::int64_t distance = 1; distance <= k_reach; ++distance) {
      weight *= 3;
      for (const auto number : {origin.line - distance, origin.line + distance}) {
        if (number >= 1 && number <= std::ssize(lines) &&
            text.has(lines[static_cast<std::size_t>(number - 1)])) {
          ++weight;
        }
      }
    }
    return weight;
  }
};

Strings lines_in_file(std::string_view text) {
  const auto lines = split(text, '\n');
  return {lines.begin(), lines.end()};
}

class LineTracer {
public:
  LineTracer(Timeline& timeline, const Mask& mask, LineReport& report)
      : m_timeline(timeline), m_mask(mask), m_report(report) {}

  // `lines` are those of the file as it is now.
  LineVersion version_at(const git::LineOrigin& origin, const Strings& lines) {
    LineVersion version{origin, lines};
    version.origin.line = m_report.number;
    auto authored = now();
    auto committed = now();
    std::set<Seq> led_to_it;
    if (!origin.commit.empty()) {
      const git::Repository repository{m_report.repo};
      if (auto then = lines_in_file(repository.file_at(origin.commit, origin.path).value_or(""));
          origin.line <= std::ssize(then)) {
        version = {origin, std::move(then)};
      }
      for (const auto& details : repository.details({origin.commit}).value_or(git::Commits{})) {
        authored = details.authored + 1s; // its time is cut to whole seconds
        committed = std::max(authored, details.time + 1s);
      }
      led_to_it = m_timeline.analysis().origins_of(m_report.repo, {origin.commit}).writing_calls;
    }
    const auto from = std::max(authored - k_longest_wait, k_earliest);
    for (const auto& reading : writers_under_any_name(origin.path, from, committed)) {
      auto call = m_timeline.store().tables().call(reading.moment.id);
      const bool is_own =
          origin.commit.empty() ? reading.links.empty() : led_to_it.contains(reading.moment.id);
      if (call && (is_own || call->time <= authored)) {
        (is_own ? version.own_calls : version.other_calls).push_back(std::move(*call));
      }
    }
    return version;
  }

  // The first that wrote the text, since one that writes the whole file again has it too. If the file has
  // the text in several places, the lines around it decide.
  bool find_writer_among(const std::vector<Call>& calls, const LineVersion& version) {
    const bool is_unique = version.has_line_once();
    const auto masked = m_mask(version.line());
    const Call* best = nullptr;
    std::uint64_t most_neighbours = 0;
    for (const auto& call : calls) {
      const WrittenText text{call, m_timeline.store()};
      if (!text.has(masked) && !text.has(version.line())) {
        continue;
      }
      const auto neighbours = is_unique ? 0 : version.weight_of_neighbours_in(text);
      if (best == nullptr || neighbours > most_neighbours) {
        best = &call;
        most_neighbours = neighbours;
      }
    }
    if (best != nullptr) {
      settle_on(version, best);
    }
    return best != nullptr;
  }

  // The last edit that put a piece of the line in place.
  bool find_editor(const LineVersion& version) {
    const auto pieces = hashes_of_pieces(m_mask(version.line()));
    const auto& calls = version.own_calls;
    const auto editor = std::find_if(calls.rbegin(), calls.rend(), [&](const Call& call) {
      return WrittenText{call, m_timeline.store()}.has_any_of(pieces);
    });
    if (editor != calls.rend()) {
      settle_on(version, &*editor);
    }
    return editor != calls.rend();
  }

  // Nothing else ties such a call to the commit, so the line must be one that nobody writes by chance.
  bool find_writer_by_text_alone(const LineVersion& version) {
    constexpr std::size_t k_shortest_telling_line = 16;
    return essence_of(version.line()).size() >= k_shortest_telling_line &&
           find_writer_among(version.other_calls, version);
  }

  // `writer` may be null.
  void settle_on(const LineVersion& version, const Call* writer) {
    if (const auto& hash = version.origin.commit; !hash.empty()) {
      m_report.commit = m_timeline.commit_named({{m_report.repo, host_name()}, hash});
    }
    if (version.origin.path != m_report.path) {
      m_report.earlier_path = version.origin.path;
    }
    if (writer != nullptr) {
      m_report.writer = m_timeline.entry_for(*writer);
    } else {
      for (const auto& call : version.own_calls) {
        m_report.file_writers.push_back(m_timeline.entry_for(call));
      }
    }
  }

private:
  // git knows nothing of a name that the file had only between two commits.
  std::vector<analysis::Reading> writers_under_any_name(const std::string& path, Time from, Time to) {
    constexpr std::size_t k_max_names = 10;
    std::map<Moment, analysis::Reading> found;
    Strings names{path};
    for (std::size_t i = 0; i < std::min(names.size(), k_max_names); ++i) {
      for (auto& reading : m_timeline.analysis().writers_of(m_report.repo, names[i], from, to)) {
        const auto& written = reading.assessment.written;
        if (written.size() == 2 &&
            contains(m_timeline.store().tables().call(reading.moment.id).value_or(Call{}).command, "mv ")) {
          for (const auto& file : written) {
            add_unique(names, after(reading.context->in_our_clone(file),
                                    m_report.repo.empty() ? "" : m_report.repo + "/"));
          }
        }
        found.emplace(reading.moment, std::move(reading));
      }
    }
    std::vector<analysis::Reading> readings;
    readings.reserve(found.size());
    for (auto& [moment, reading] : found) {
      readings.push_back(std::move(reading));
    }
    return readings;
  }

  Timeline& m_timeline;
  const Mask& m_mask;
  LineReport& m_report;
};

} // namespace

LineReport report_on_line(Timeline& timeline, const std::string& file, std::int64_t number,
                          const std::string& name, const Mask& mask) {
  using Follow = git::Repository::Follow;
  const auto subject = format("cannot show line {} of {}", number, name);
  const auto full_path = real_path(file);
  LineReport report{.path = full_path, .number = number};
  if (const auto tree = git::WorkTree::find(std::string{parent_of(full_path)})) {
    report.repo = tree->root();
    report.path = full_path.substr(report.repo.size() + (report.repo == "/" ? 0 : 1));
  }
  const git::Repository repository{report.repo};
  auto text = read_file(full_path);
  if (!path_exists(full_path) && !report.repo.empty()) { // a deleted file is read as it was last committed
    text = repository.file_at("HEAD", report.path);
  }
  const auto lines = lines_in_file(text.value_or(""));
  if (number < 1 || number > std::ssize(lines)) {
    throw Error{subject,
                text ? "it has " + counted(lines.size(), "line") : "there is no such file that can be read",
                "check the path and the number"};
  }
  report.text = mask(lines[static_cast<std::size_t>(number - 1)]);
  if (report.text.ends_with('\r')) {
    report.text.pop_back();
  }
  report.can_be_traced = !hash_of_line(report.text).empty();

  const auto blame = [&](Follow follow) {
    return report.repo.empty() ? git::LineOrigin{.path = report.path, .line = number}
                               : repository.blame(report.path, number, follow);
  };
  const auto last_origin = blame(Follow::renames);
  if (!last_origin.commit.empty() && repository.is_cut_at(last_origin.commit)) {
    throw Error{subject, "this clone is shallow, and the line may be older than its first commit",
                "run `git fetch --unshallow`, and try again"};
  }
  // A call that wrote the line in its present place comes first, though it may have copied it from another.
  LineTracer tracer{timeline, mask, report};
  const auto last = tracer.version_at(last_origin, lines);
  if (tracer.find_writer_among(last.own_calls, last)) {
    return report;
  }
  const auto first_origin = blame(Follow::moves);
  const auto first = first_origin == last_origin ? last : tracer.version_at(first_origin, lines);
  const bool is_found = tracer.find_writer_among(first.own_calls, first) || tracer.find_editor(first) ||
                        tracer.find_writer_by_text_alone(first) || tracer.find_writer_by_text_alone(last);
  if (!is_found) {
    tracer.settle_on(first, nullptr);
  }
  return report;
}

} // namespace cmdwake::timeline
