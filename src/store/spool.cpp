#include "cmdwake/store/spool.hpp"

#include "cmdwake/model/event_json.hpp"
#include "cmdwake/store/files.hpp"
#include "cmdwake/util/digest.hpp"
#include "cmdwake/util/error.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/path.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

namespace cmdwake::store {

Spool::Spool(const std::string& store) : m_folder(spool_folder(store)) {}

void Spool::add(std::span<const Event> events) const {
  std::string lines;
  for (const auto& event : events) {
    lines.append(to_portable(event)).append("\n");
  }
  make_private_folders(m_folder);
  const auto micros = std::chrono::duration_cast<std::chrono::microseconds>(
      std::chrono::system_clock::now().time_since_epoch());
  const auto name = format("{}/{:017}-{}", m_folder, micros.count(), to_hex(random_bytes(6)));
  const auto file = File::open(name + ".tmp", O_WRONLY | O_CREAT | O_EXCL);
  const bool written = file && write_all(file.descriptor(), lines);
  const int cause = errno;
  if (file && (written || ftruncate(file.descriptor(), 0) == 0) &&
      std::rename((name + ".tmp").c_str(), (name + ".jsonl").c_str()) == 0 && written) {
    return;
  }
  errno = written ? errno : cause;
  throw os_error("cannot write to " + m_folder);
}

Strings Spool::list(bool finished) const {
  Strings paths;
  const std::unique_ptr<DIR, int (*)(DIR*)> folder{opendir(m_folder.c_str()), closedir};
  while (const auto* entry = folder ? readdir(folder.get()) : nullptr) {
    if (std::string_view{entry->d_name}.ends_with(finished ? ".jsonl" : ".tmp")) {
      paths.push_back(m_folder + "/" + entry->d_name);
    }
  }
  std::ranges::sort(paths);
  return paths;
}

Strings Spool::files() const {
  return list(true);
}

std::vector<Event> Spool::read(const std::string& file) {
  const auto text = read_file(file, npos);
  std::vector<Event> events;
  bool whole = !text || !text->empty();
  for (const auto line : split(text ? std::string_view{*text} : "", '\n')) {
    if (auto event = from_portable(JsonDocument{line}.root())) {
      events.push_back(std::move(*event));
    } else {
      whole = whole && line.empty();
    }
  }
  if (!whole) {
    const auto name = base_name(file);
    events.push_back(
        {.key = fingerprint({"spool", name}),
         .time = checked_time(leading_integer(name).value_or(0) / 1000).value_or(now()),
         .kind = EventKind::gap,
         .text = "events were lost on their way to the store: the disk was full, or the power failed"});
  }
  return events;
}

std::size_t Spool::count_events() const {
  std::size_t count = 0;
  for (const auto& file : files()) {
    count += read(file).size();
  }
  return count;
}

void Spool::remove_unfinished() const {
  for (const auto& path : list(false)) {
    if (const auto file = File::open_regular(path); file && file.modified() < now() - 2s) {
      std::remove(path.c_str());
    }
  }
}

} // namespace cmdwake::store
