#include "contents.hpp"

#include "cmdwake/model/prompt.hpp"
#include "cmdwake/model/secrecy.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/json.hpp"
#include "cmdwake/util/unicode.hpp"

#include <algorithm>

namespace cmdwake::redact {
namespace {

std::string cut_of(std::size_t size) {
  return format("{}{} bytes left out]", k_cut_start, size);
}

// Only what says what went wrong. Clients go on to quote the call's arguments, or a part of the file.
void shorten_error(Event& end) {
  constexpr std::size_t k_longest_error = 300;
  const std::string_view error = end.output;
  const auto* const stops = end.tool_kind == ToolKind::write ? "\n{`:" : "\n{`";
  const auto kept = head_of(error.substr(0, error.find_first_of(stops)), k_longest_error);
  if (trim(error).size() > kept.size()) {
    end.output = format("{}\n{}", kept, cut_of(error.size() - kept.size()));
  }
}

bool has_word_among(std::string_view key, std::string_view words) {
  return std::ranges::any_of(words_of(key), [&](const std::string& word) { return listed(word, words); });
}

bool is_key_of_path(std::string_view key) {
  return key == "file" || has_word_among(key, "path filepath filename");
}

bool is_text_of_file(std::string_view key, Json value) {
  constexpr std::string_view k_words = "content contents text edit edits patch diff body code old new "
                                       "repl replacement needle";
  return (value.is_string() || value.size() > 0) && !is_key_of_path(key) && has_word_among(key, k_words);
}

void find_texts_of_files(Json value, std::vector<Json>& found) {
  const auto members = value.members();
  const bool names_a_file =
      std::ranges::any_of(members, [](const auto& member) { return is_key_of_path(member.first); });
  for (const auto& [key, member] : members) {
    if (names_a_file && is_text_of_file(key, member)) {
      found.push_back(member);
    } else {
      find_texts_of_files(member, found);
    }
  }
  for (const auto item : value.items()) {
    find_texts_of_files(item, found);
  }
}

// `arguments` is compact JSON with sorted keys, so the texts stand in it in the order in which they are
// found.
std::string without_texts_of_files(std::string_view arguments) {
  const JsonDocument document{arguments};
  std::vector<Json> texts;
  find_texts_of_files(document.root(), texts);
  std::string kept;
  for (const auto text : texts) {
    const auto json = ':' + text.dump();
    if (const auto at = arguments.find(json); at != npos) {
      kept += format("{}:\"{}\"", arguments.substr(0, at), cut_of(json.size() - 1));
      arguments.remove_prefix(at + json.size());
    }
  }
  return kept.append(arguments);
}

} // namespace

void leave_out_file_contents(Event& event) {
  if (event.kind == EventKind::prompt) {
    event.text = without_attachments(event.text);
  }
  if (event.tool_kind == ToolKind::mcp && contains_any(event.arguments, {"ath", "\"file"})) {
    event.arguments = without_texts_of_files(event.arguments);
  }
  // The end of a command need not say that it is one, but then it has an exit code or was stopped.
  const bool is_error =
      (event.outcome == Outcome::failed || event.outcome == Outcome::denied) && !event.exit_code;
  if (event.tool_kind != ToolKind::shell && (is_error || event.tool_kind != ToolKind::other)) {
    shorten_error(event);
  }
}

} // namespace cmdwake::redact
