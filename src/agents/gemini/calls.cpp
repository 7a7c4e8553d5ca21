#include "calls.hpp"

#include "cmdwake/util/digest.hpp"

namespace cmdwake::agents::gemini {
namespace {

constexpr std::array<Tools, 7> k_tools{{
    {"run_shell_command", ToolKind::shell},
    {"read_file read_many_files list_directory", ToolKind::read},
    {"glob grep_search search_file_content", ToolKind::read, "pattern"},
    {"write_file replace", ToolKind::write},
    {"web_fetch", ToolKind::web},
    {"google_web_search", ToolKind::web, "query"},
    {"activate_skill", ToolKind::other, "name"},
}};

bool is_mcp(std::string_view tool) {
  return tool.starts_with("mcp_") || contains(tool, "__");
}

constexpr ToolTable k_table{.tools = k_tools,
                            .target_keys = "file_path absolute_path dir_path path url",
                            .description_keys = "description",
                            .is_mcp = is_mcp,
                            .folder_keys = "dir_path directory"};

void add_urls_in(std::string_view text, Strings& targets) {
  constexpr std::size_t k_most_urls = 100;
  for (auto at = text.find("http"); at != npos && targets.size() < k_most_urls; at = text.find("http", at)) {
    const auto rest = text.substr(at);
    auto url = rest.substr(0, rest.find_first_of(" \t\r\n\"'<>`"));
    at += url.size();
    url = url.substr(0, url.find_last_not_of(".,;:)]") + 1);
    if (starts_with_any(url, {"http://", "https://"})) {
      add_unique(targets, url);
    }
  }
}

// In the terminal interface it is rows of styled cells.
std::string text_of_display(Json display) {
  std::string text{display.text()};
  for (const auto row : display.items()) {
    std::string line;
    for (const auto cell : row.items()) {
      line += cell["text"].text();
    }
    append_line(text, line.substr(0, line.find_last_not_of(' ') + 1));
  }
  return text;
}

std::string_view unwrapped(std::string_view text) {
  constexpr std::string_view k_close = "\n</untrusted_context>";
  if (starts_with_any(text, {"<untrusted_context>", "<untrusted_context "})) {
    text = after(text, "\n");
  }
  if (text.ends_with(k_close)) {
    text.remove_suffix(k_close.size());
  }
  return text;
}

// Takes the last line off `text` if it starts with `label`, and returns the rest of that line.
std::optional<std::string_view> take_last_line(std::string_view& text, std::string_view label) {
  const auto line = last_line_of(text);
  if (!line.starts_with(label)) {
    return std::nullopt;
  }
  text = without_last_line(text);
  return line.substr(label.size());
}

// How many times `line` stands at the end of `text`.
std::size_t repeats_at_end(std::string_view text, std::string_view line) {
  std::size_t count = 0;
  for (; !text.empty() && last_line_of(text) == line; text = without_last_line(text)) {
    ++count;
  }
  return count;
}

// A success has no status line, so a command can print one. The display, which is the bare output, shows
// that.
std::optional<std::int64_t> take_status(std::string_view& text, std::string_view label,
                                        std::string_view display) {
  const auto line = last_line_of(text);
  if (repeats_at_end(trim(display), line) >= repeats_at_end(text, line)) {
    return std::nullopt;
  }
  return whole_integer(take_last_line(text, label).value_or(""));
}

// Whether the command was stopped or left running, in which case it has no status yet.
bool read_unfinished(Event& end, std::string_view text) {
  if (starts_with_any(text, {"Command was automatically cancelled", "Command was cancelled by user",
                             "Command cancelled by user"})) {
    end.outcome = Outcome::interrupted;
  } else if (starts_with_any(text, {"Command moved to background", "Command is running in background"})) {
    end.background = true;
  } else {
    return false;
  }
  end.output = text;
  return true;
}

// "Output: ...", then lines for the exit code, the signal and the processes. Old releases put the command
// first, and write every line, with "(none)".
void read_shell_result(Event& end, std::string_view text, std::string_view display) {
  if (read_unfinished(end, text)) {
    return;
  }
  const bool has_trailer = take_last_line(text, "Process Group PGID: ").has_value();
  if (!has_trailer && !starts_with_any(text, {"Output: ", "Command: "})) { // a summary took its place
    end.output = display;
    return;
  }
  take_last_line(text, "Background PIDs: ");
  if (text.starts_with("Command: ")) {
    text = text.substr(std::min(text.find("\nOutput: "), text.find("\nStdout: ")) + 1);
  }
  if (starts_with_any(text, {"Output: ", "Stdout: "})) {
    text = after(text, ": ");
  }
  const auto signal = take_status(text, "Signal: ", display);
  const auto code = take_status(text, "Exit Code: ", display);
  if (last_line_of(text) == "Error: (none)") {
    text = without_last_line(text);
  }
  if (signal.value_or(0) != 0 && code.value_or(0) == 0) {
    end.outcome = Outcome::failed;
  } else {
    set_exit_code(end, code.value_or(0));
  }
  end.output = text == "(empty)" ? "" : text;
}

} // namespace

void describe_call(Event& event, std::string_view tool, Json input) {
  describe_any_tool(event, k_table, tool, input);
  if (tool == "web_fetch") {
    add_urls_in(input["prompt"].text(), event.targets);
  } else if (tool == "read_many_files") {
    event.targets = input.any({"paths", "include"}).texts();
  }
  event.background = event.tool_kind == ToolKind::shell && input["is_background"].is_true();
}

// The client's own ids hold the time, as in "read_file_1798281139594_2", so they are unique in a session.
std::string call_id(std::string_view session, std::string_view given) {
  constexpr std::size_t k_digits_in_time = 13;
  for (const auto part : split(given, '_')) {
    if (part.size() == k_digits_in_time && whole_integer(part)) {
      return fingerprint({session, given});
    }
  }
  return std::string{given};
}

void read_result(Event& end, std::string_view text, Json display) {
  if (end.tool_kind == ToolKind::shell) {
    read_shell_result(end, unwrapped(text), text_of_display(display));
  } else {
    end.outcome = Outcome::ok;
  }
}

// The status shows only if there was no output, and a command can print the same words.
void read_display(Event& end, std::string_view display) {
  if (end.tool_kind != ToolKind::shell || display.empty()) {
    set_succeeded(end, display);
    return;
  }
  end.presumed = true;
  const auto code = whole_integer(after(display, ": "));
  if (code && display.starts_with("Command exited with code: ")) {
    set_exit_code(end, code);
  } else if (code && display.starts_with("Command terminated by signal: ")) {
    end.outcome = Outcome::failed;
  } else if (!read_unfinished(end, display)) {
    end.presumed = false;
    end.output = display;
  }
}

void read_error(Event& end, std::string_view message) {
  if (message.starts_with("[Operation Cancelled]")) {
    end.outcome = Outcome::interrupted;
    if (contains_any(message, {"User denied execution", "User did not allow"})) {
      set_refused(end, Refuser::person, message);
    }
  } else if (starts_with_any(message, {"Tool execution denied", "Tool execution for "})) {
    set_refused(end, contains(message, "requires user confirmation") ? Refuser::nobody : Refuser::rule,
                message);
  } else if (message.starts_with("Tool execution blocked")) {
    set_refused(end, Refuser::hook, message);
  } else if (starts_with_any(message, {"Path not in workspace", "params", "Tool \"", "Command rejected"})) {
    set_refused(end, Refuser::unknown, message);
  } else if (end.tool_kind == ToolKind::shell &&
             last_line_of(unwrapped(message)).starts_with("Process Group")) {
    read_shell_result(end, unwrapped(message), {});
  } else {
    set_failed(end, message);
  }
}

} // namespace cmdwake::agents::gemini
