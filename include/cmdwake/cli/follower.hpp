#pragma once

#include "cmdwake/cli/workspace.hpp"
#include "cmdwake/timeline/timeline.hpp"

#include <unordered_set>

namespace cmdwake::cli {

// `query --follow`: lists each call once, when it has ended.
class Follower {
public:
  Follower(Workspace& workspace, const Arguments& arguments, timeline::Listener& listener)
      : m_workspace(workspace), m_arguments(arguments), m_listener(listener) {}

  // Drops from the first listing the calls that are still running.
  void start(store::Store& store, Seq head, timeline::Selection& selection);
  [[noreturn]] void run(const timeline::Question& question);

private:
  bool is_new(const Call& call);
  void list_new(timeline::Question question, store::Store& store, Seq head);

  Workspace& m_workspace;
  const Arguments& m_arguments;
  timeline::Listener& m_listener;
  Seq m_seen = 0;
  std::unordered_set<Seq> m_listed;
};

} // namespace cmdwake::cli
