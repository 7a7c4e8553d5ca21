#pragma once

#include "cmdwake/render/terminal.hpp"
#include "cmdwake/timeline/entry.hpp"
#include "cmdwake/util/pattern.hpp"

#include <map>

namespace cmdwake::render {

// What a table shows beside its usual columns.
struct TableExtras {
  // The texts that were searched for. Their matches are highlighted, and kept in view.
  std::optional<Pattern> action;
  std::optional<Pattern> prompt;
  std::optional<Pattern> output;
  std::function<std::string(const Call&)> output_of; // needed with `output`
  bool hosts = false;
};

// The timeline for people: one row for each call, under its day, its prompt and the commit before it.
class Table : public timeline::Listener {
public:
  // `label_of` gives a session's unique prefix; `last_id` sets the width of the first column.
  Table(Terminal& out, std::function<std::string(const std::string&)> label_of, Seq last_id,
        TableExtras extras = {});

  void on_call(const timeline::Entry& entry) override;
  void on_commit(const Commit& commit, bool opening) override;
  void on_gap(const Gap& gap) override;

  // Only the call's row, for views that group calls in their own way. `widest` is for its command and
  // findings.
  std::string row_of(const timeline::Entry& entry, std::size_t widest = npos) const;

private:
  void print_heading(Time time, const std::string& place);
  void print_prompt(const timeline::Entry& entry);
  void print_commit(const Commit& commit);
  void print_matching_output(const Call& call);

  Terminal& m_out;
  std::function<std::string(const std::string&)> m_label_of;
  std::size_t m_id_width;
  TableExtras m_extras;
  std::string m_day;
  std::string m_host;
  std::string m_place;
  std::string m_repo;
  std::optional<std::pair<std::string, Seq>> m_prompt; // the session and the prompt last named
  std::optional<Commit> m_opening;                     // waits for the next call's heading
};

} // namespace cmdwake::render
