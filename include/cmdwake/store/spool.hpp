#pragma once

#include "cmdwake/model/event.hpp"

#include <span>

namespace cmdwake::store {

// Where masked events wait while the store is locked or damaged: a folder beside it with one file for
// each batch. A file is removed only after its events are committed, and their keys make a second
// reading harmless, so each joins the journal exactly once.
class Spool {
public:
  explicit Spool(const std::string& store);

  // Throws if the disk will not take them, after leaving an empty file that becomes a gap.
  void add(std::span<const Event> events) const;

  // Oldest first.
  Strings files() const;
  static std::vector<Event> read(const std::string& file);
  std::size_t count_events() const;

  // Removes what killed writers left unfinished.
  void remove_unfinished() const;

private:
  Strings list(bool finished) const;

  std::string m_folder;
};

} // namespace cmdwake::store
