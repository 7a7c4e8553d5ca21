#pragma once

#include "cmdwake/sources/format.hpp"

#include <map>
#include <unordered_set>

namespace cmdwake::agents::claude {

// The titles in one transcript. The client repeats them after most turns, so only the last ones count.
class Titles {
public:
  void note_message(std::string_view uuid, std::string_view session);
  void read(Json record);
  void emit(sources::Context& context);

private:
  std::map<std::string, std::string> m_chosen; // by session
  std::map<std::string, std::string> m_made_up;

  // Older releases write a summary, often into another session's file. It names only the message with which
  // its conversation ends, so it counts if that is in this file.
  struct Summary {
    std::size_t last_message;
    std::string text;
  };
  std::vector<Summary> m_summaries;
  std::unordered_set<std::size_t> m_messages; // the hashes of those of m_session
  std::string m_session;
};

} // namespace cmdwake::agents::claude
