#pragma once

#include "cmdwake/util/text.hpp"
#include "cmdwake/util/time.hpp"

#include <functional>

namespace cmdwake::store {

// What one hook leaves for a later one: small files in a folder beside the store. They are no part of the
// record, so nothing here throws or waits for the disk. To lose one costs only evidence.
class HookNotes {
public:
  explicit HookNotes(const std::string& store) : m_folder(store + ".notes") {}

  // Empty if there is none.
  std::string get(std::string_view name) const;
  void put(std::string_view name, std::string_view bytes) const;
  // False if there is one already. Of several hooks that try at once, one succeeds.
  bool put_if_new(std::string_view name, std::string_view bytes) const;
  void append(std::string_view name, std::string_view bytes) const;
  void remove(std::string_view name) const;
  void remove_if(const std::function<bool(std::string_view name, Duration age)>& is_done_with) const;
  void remove_all() const;

private:
  std::string path_of(std::string_view name) const;

  std::string m_folder;
};

// How the names of the notes start that are of use for as long as a session may be resumed, and how long that
// is.
inline constexpr std::string_view k_lasting_note = "session-";
inline constexpr Duration k_lasting_note_lasts = 7 * 24h;

} // namespace cmdwake::store
