#include "cmdwake/model/title.hpp"

#include "cmdwake/model/task.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/unicode.hpp"

#include <algorithm>

namespace cmdwake {
namespace {

constexpr std::size_t k_longest_title = 400;
constexpr int k_lines_looked_at = 100;

// Elements that a client puts before the request, for the model to know.
constexpr std::string_view k_background_elements =
    "system-reminder command-message context environment_context";

// The name of the element that the text starts with. It needs an end tag, since `<leader>` is a key.
std::string_view element_opened_by(std::string_view text) {
  if (!text.starts_with('<')) {
    return {};
  }
  const auto name = text.substr(1, text.find_first_of("> \n") - 1);
  return contains(text, format("</{}>", name)) ? name : std::string_view{};
}

// Takes the next line off the text, less the tags around it. An element of background counts as an empty
// line.
std::string_view take_line(std::string_view& text) {
  text = trim(text);
  if (const auto element = element_opened_by(text); !element.empty()) {
    const auto after_element = trim(after(text, format("</{}>", element)));
    const bool is_background = listed(element, k_background_elements) && !after_element.empty();
    text = is_background ? after_element : after(text, ">");
    return {};
  }
  if (text.starts_with("<!--") || text.starts_with("</")) {
    text = after(text, text.starts_with("</") ? ">" : "-->");
    return {};
  }
  auto line = before(text, "\n");
  if (trim(line).ends_with('>') && !contains(before(line, "</"), '<')) { // the end tag of a wrapper
    line = before(line, "</");
  }
  text.remove_prefix(line.size());
  return trim(line);
}

// What clients put in the place of an image, pasted text or a file, as in "[Image #1] Why is this red?".
std::string_view without_placeholders(std::string_view line) {
  while (starts_with_any(line, {"[Image ", "[Pasted ", "Task: [Read from:"})) {
    line = trim(after(line, "]"));
  }
  return line;
}

// Empty for the start of a block of code, and for a heading such as "Context", which only names a part.
std::string without_markdown(std::string_view line) {
  if (line.starts_with("```") && !contains(line, ' ')) {
    return {};
  }
  const auto marks = before(line, " ");
  if (marks.find_first_not_of('#') == npos) {
    line = trim(after(line, " "));
    if (std::ranges::all_of(line, is_alpha)) {
      return {};
    }
  }
  if (line.starts_with("**") && contains(line.substr(2), "**")) {
    return replace_all(line, "**", "");
  }
  return std::string{line};
}

// A client may put a skill's whole text in the place of the command that named it.
std::string with_skill_as_typed(std::string_view prompt) {
  if (!prompt.starts_with("<skill name=\"")) {
    return std::string{prompt};
  }
  return format("/{} {}", between(prompt, "\"", "\""), trim(after(prompt, "</skill>")));
}

bool is_slash_command(std::string_view prompt) {
  return prompt.starts_with('/') && !contains(before(prompt, " ").substr(1), '/');
}

// As "see this error:" does, and a slash command whose argument is on the next line.
bool introduces_next_line(std::string_view line) {
  return line.ends_with(':') || (is_slash_command(line) && !contains(line, ' '));
}

std::string first_telling_line(std::string_view text) {
  std::string introduction;
  for (int i = 0; i < k_lines_looked_at && !text.empty(); ++i) {
    auto line = without_markdown(without_placeholders(take_line(text)));
    if (introduction.empty()) {
      if (is_bare_reply(line)) {
        continue;
      }
      if (!introduces_next_line(line)) {
        return line;
      }
      introduction = line;
    } else if (!is_bare_reply(line) || whole_integer(line)) {
      return format("{} {}", introduction, line);
    }
  }
  return introduction;
}

} // namespace

std::string title_of(std::string_view prompt) {
  auto title = first_telling_line(with_skill_as_typed(prompt));
  if (title.empty()) {
    title = trim(before(trim(prompt), "\n"));
  }
  if (title.size() > k_longest_title) {
    return format("{}…", head_of(title, k_longest_title));
  }
  return title;
}

std::string title_among(std::span<const Prompt> prompts, std::optional<Time> first_call) {
  for (std::size_t i = 0; i < prompts.size(); ++i) {
    const auto& text = prompts[i].text;
    // Such as /login, after which the agent does nothing.
    const bool is_for_client =
        is_slash_command(text) && i + 1 < prompts.size() && first_call >= prompts[i + 1].time;
    if (!is_for_client && !is_bare_reply(text)) {
      return title_of(text);
    }
  }
  return prompts.empty() ? "" : title_of(prompts.front().text);
}

} // namespace cmdwake
