#include "properties.hpp"

#include "../../src/agents/claude/formats.hpp"
#include "../../src/agents/codex/formats.hpp"
#include "../../src/agents/common/unknown_agent.hpp"
#include "../../src/agents/copilot/copilot.hpp"
#include "../../src/agents/cursor/cursor.hpp"
#include "../../src/agents/gemini/gemini.hpp"
#include "../../src/agents/opencode/opencode.hpp"
#include "../../src/agents/pi/pi.hpp"
#include "cmdwake/agents/agent.hpp"
#include "cmdwake/merge/merge.hpp"
#include "cmdwake/merge/test_results.hpp"
#include "cmdwake/model/event_json.hpp"
#include "cmdwake/model/title.hpp"
#include "cmdwake/redact/password_options.hpp"
#include "cmdwake/redact/redactor.hpp"
#include "cmdwake/rules/assess.hpp"
#include "cmdwake/shell/parse.hpp"
#include "cmdwake/sources/framer.hpp"
#include "cmdwake/util/error.hpp"
#include "cmdwake/util/file.hpp"
#include "cmdwake/util/time_spec.hpp"
#include "cmdwake/util/unicode.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

namespace cmdwake::properties {
namespace {

constexpr Time k_now = from_millis(1'790'000'000'000);

std::vector<Event> read(std::string_view input, std::size_t piece_size, const std::string& name = "log") {
  sources::Reader reader{{.name = name, .modified = k_now}, agents::formats()};
  for (std::size_t at = 0; at < input.size(); at += piece_size) {
    reader.feed(input.substr(at, piece_size));
  }
  reader.finish();
  return reader.take_events();
}

void assess(const Call& call) {
  static const Config config;
  const auto assessment =
      rules::Assessor{config, "/store"}
          .assess(call,
                  {.home = "/home/dev", .project = "/home/dev/site", .output = [&] { return call.command; }})
          .first;
  require(std::ranges::is_sorted(assessment.findings, std::greater{}, &rules::Finding::severity),
          "findings come by severity");
}

// Takes events the rest of their way, short of SQLite.
void check_events(std::vector<Event> events) {
  std::map<std::string, std::vector<merge::Recorded>> calls;
  Seq seq = 0;
  for (auto& event : events) {
    redact::Redactor{}.redact(event);
    const auto line = to_portable(event);
    const auto again = from_portable(JsonDocument{line}.root());
    require(again && again->key == event.key && again->command == event.command &&
                again->output == event.output,
            "an event survives the spool");
    if (event.is_about_a_call()) {
      calls[event.call].push_back({++seq, event});
    }
  }
  for (const auto& [id, recorded] : calls) {
    assess(merge::merge_call(recorded));
  }
}

class Records : public sources::Framer::Listener {
public:
  Records(std::string_view input, std::size_t piece_size) {
    sources::Framer framer{*this};
    for (std::size_t at = 0; at < input.size(); at += piece_size) {
      framer.feed(input.substr(at, piece_size));
    }
    framer.finish();
  }

  void on_record(Json record, std::string_view /*prefix*/) override { texts.push_back(record.dump()); }
  void on_damage(const std::string& /*reason*/) override { ++damaged; }
  void on_text() override {}

  Strings texts;
  int damaged = 0;
};

void check_framing(std::string_view input) {
  const Records whole{input, input.size()};
  const Records bytewise{input, 1};
  require(whole.texts == bytewise.texts && whole.damaged == bytewise.damaged,
          "how bytes arrive makes no difference");
  check_events(read(input, 7));
}

template <const sources::FormatEntry& Entry>
void check_format(std::string_view input) {
  sources::Context context{{.modified = k_now}};
  const auto reader = Entry.make(context);
  bool has_begun = false;
  for (const auto& text : Records{input, input.size()}.texts) {
    const JsonDocument record{text};
    const bool continues = has_begun && reader->continues_with(record.root()) != sources::Match::none;
    if (!continues && Entry.recognises(record.root(), context.origin) == sources::Match::none) {
      continue;
    }
    has_begun = true;
    try {
      context.begin_record(std::nullopt);
      reader->read(record.root());
    } catch (const sources::BadRecord& error) {
      require(*error.what() != '\0', "a bad record has a reason");
    }
  }
  reader->finish();
  check_events(std::move(context.events));
}

void check_command_log(std::string_view input) {
  check_events(read(input, 64, "command-log.txt"));
}

void check_shell(std::string_view input) {
  const auto script = shell::parse(input);
  for (std::size_t i = 0; i < script.commands.size(); ++i) {
    const auto& command = script.commands[i];
    require(!(command.piped_from >= i) && !(command.inside >= i), "a command refers to earlier ones");
    for (const auto& word : command.words) {
      require(word.begin < word.end && word.end <= input.size(), "a word lies in the line");
    }
  }
  const auto quoted = shell::parse("echo " + shell::quote(input));
  require(quoted.understood && quoted.commands.size() == 1 && quoted.commands[0].words.back().text == input,
          "a quoted text is one word");
  assess({.kind = ToolKind::shell, .command = std::string{input}, .cwd = "/home/dev/site"});
}

void check_titles(std::string_view input) {
  const auto title = title_of(input);
  require(!contains(title, '\n') && title.empty() == trim(input).empty(), "a prompt has a title of one line");
}

// The input stands for any file that a session wrote, and for what a test run printed.
void check_scripts(std::string_view input) {
  const auto earlier = [&](const shell::ScriptUse& use) { return shell::excerpt_of(use, input); };
  const auto line = shell::invocations_behind(
      "make; make a; npm test; ./a; sh a.sh; pwsh a.ps1; node a.js; psql -f a.sql", {"/site"}, earlier);
  for (const auto& [use, excerpt] : line.scripts) {
    const Strings kept{shell::kept_form_of(use, excerpt)};
    require(shell::source_of_kept(kept)(use) == excerpt, "a script is found again as it was kept");
  }
  merge::test_result_of({}, line, input);
}

void check_times(std::string_view input) {
  if (const auto time = parse_timestamp(input)) {
    require(parse_timestamp(rfc3339(*time)) == time, "a time survives being written");
  }
  try {
    const auto span = parse_time_spec(input, k_now);
    require(span.first <= span.last && span.last - span.first <= 25h, "a span is an instant or a day");
  } catch (const Error& error) {
    require(!error.remedy().empty(), "a refusal has a remedy");
  }
}

void check_masking(std::string_view input) {
  const redact::Redactor redactor;
  for (const auto syntax : {redact::Syntax::text, redact::Syntax::command}) {
    const auto masked = redactor.mask(input, syntax);
    require(redactor.mask(masked, syntax) == masked, "masking twice changes nothing");
  }

  const std::string piece = "q7Zx2K";
  if (contains(input, piece)) {
    return;
  }
  const auto middle = input.size() / 2;
  const auto text = std::string{input.substr(0, middle)} + " ghp_" + join(Strings(6, piece), "") + " " +
                    std::string{input.substr(middle)};
  for (const auto syntax : {redact::Syntax::text, redact::Syntax::command}) {
    for (const auto limit : {npos, input.size() + 30}) {
      require(!contains(redactor.mask(text, syntax, limit), piece),
              "no text around a token, and no cut, unmasks it");
    }
  }
}

// A log in runs of a few short lines. Each starts with the log's first line, which may be all that tells
// its format.
void add_pieces_of_log(std::string_view text, Strings& pieces) {
  constexpr std::size_t k_longest_line = 1500;
  constexpr std::size_t k_piece_size = 4000;
  const auto first = before(text, "\n");
  const auto start = first.size() <= k_longest_line ? std::string{first} + "\n" : std::string{};
  pieces.push_back(start);
  for (const auto line : split(after(text, "\n"), '\n')) {
    if (pieces.back().size() > k_piece_size) {
      pieces.push_back(start);
    }
    if (line.size() <= k_longest_line) {
      pieces.back().append(line).append("\n");
    }
  }
}

// The samples in pieces, and those that are one document as one line.
Strings sample_pieces() {
  std::set<std::filesystem::path> paths{std::filesystem::recursive_directory_iterator{CMDWAKE_SAMPLES}, {}};
  Strings pieces;
  for (const auto& path : paths) {
    if (path.extension() == ".jsonl") {
      add_pieces_of_log(read_file(path).value_or(""), pieces);
    } else if (path.extension() == ".json") {
      pieces.push_back(JsonDocument{read_file(path).value_or("")}.root().dump());
    }
  }
  std::erase_if(pieces, [](const std::string& piece) { return trim(piece).empty(); });
  return pieces;
}

template <const sources::FormatEntry& Entry>
Strings pieces_in() {
  auto pieces = sample_pieces();
  std::erase_if(pieces, [](const std::string& piece) {
    return Entry.recognises(JsonDocument{before(piece, "\n")}.root(), {}) == sources::Match::none;
  });
  return pieces;
}

template <typename Describe>
Strings from_sample_events(Describe describe) {
  std::set<std::string> texts;
  for (const auto& piece : sample_pieces()) {
    for (const auto& event : read(piece, piece.size())) {
      texts.insert(describe(event));
    }
  }
  return {texts.begin(), texts.end()};
}

Strings exported_events() {
  return from_sample_events(to_portable);
}

Strings commands() {
  auto texts = from_sample_events([](const Event& event) { return event.command; });
  for (const auto& rule : rules::built_in()) {
    texts.emplace_back(rule.example);
  }
  return texts;
}

Strings commands_with_secrets() {
  Strings texts{
      "SMTP_PASSWORD='{}' ./send --token {}", "curl -H 'Authorization: Bearer {}' https://a:{}@example.com",
      "cat >a.yml <<EOF\npassword: {}\nEOF\nls", R"(sh -c "curl -d '{\"password\": \"{}\"}'" # token={})"};
  for (const auto& known : redact::password_options()) {
    texts.emplace_back(known.example);
  }
  for (auto& text : texts) {
    text = replace_all(text, "{}", "Hn4Tw9bR5cV8");
  }
  std::ranges::copy(commands(), std::back_inserter(texts));
  return texts;
}

Strings log_entries() {
  Strings entries;
  for (const auto& command : commands()) {
    entries.insert(entries.end(), {command + " - Run it\nnull\n", "[2026-10-06 14:30:00] " + command + "\n"});
  }
  return entries;
}

Strings prompts() {
  return {"Implement the following plan:\n\n# Send invoices\n",
          "<message from=\"a\">\n[Image #1] **see**:\n```sh\nls\n</message>",
          "<context>a</context><!-- b -->/review\n158", "<skill name=\"a\">b</skill> c"};
}

Strings times() {
  return {"2h",
          "2 hours ago",
          "yesterday 14:30",
          "2026/10/06",
          "6 Oct 2026",
          "06/10/2026",
          "2026-10-06T14:30:00.5+02:00"};
}

template <const sources::FormatEntry& Entry>
constexpr Property reader(std::string_view name) {
  return {name, check_format<Entry>, pieces_in<Entry>, &Entry};
}

constexpr auto k_properties = std::to_array<Property>({
    {"framing", check_framing, sample_pieces},
    reader<agents::claude::k_hooks>("claude-hooks"),
    reader<agents::codex::k_hooks>("codex-hooks"),
    reader<agents::claude::k_transcript>("claude-transcript"),
    reader<agents::codex::k_stream>("codex-stream"),
    reader<agents::codex::k_old_stream>("codex-old-stream"),
    reader<agents::codex::k_rollout>("codex-rollout"),
    reader<agents::codex::k_thread_names>("codex-thread-names"),
    reader<agents::gemini::k_hooks>("gemini-hooks"),
    reader<agents::gemini::k_chat>("gemini-chat"),
    reader<agents::gemini::k_stream>("gemini-stream"),
    reader<agents::copilot::k_hooks>("copilot-hooks"),
    reader<agents::copilot::k_events>("copilot-events"),
    reader<agents::opencode::k_plugin>("opencode-plugin"),
    reader<agents::opencode::k_saved>("opencode-saved"),
    reader<agents::opencode::k_stream>("opencode-stream"),
    reader<agents::pi::k_plugin>("pi-plugin"),
    reader<agents::pi::k_session>("pi-session"),
    reader<agents::cursor::k_hooks>("cursor-hooks"),
    reader<agents::cursor::k_stream>("cursor-stream"),
    reader<agents::cursor::k_transcript>("cursor-transcript"),
    reader<agents::k_unknown_hooks>("unknown-hooks"),
    {"export", check_format<sources::k_portable>, exported_events, &sources::k_portable},
    {"command-log", check_command_log, log_entries},
    {"shell", check_shell, commands},
    {"scripts", check_scripts, commands},
    {"times", check_times, times},
    {"titles", check_titles, prompts},
    {"masking", check_masking, commands_with_secrets},
});

} // namespace

std::span<const Property> all() {
  static const auto k_all = [] {
    std::vector<Property> properties{k_properties.begin(), k_properties.end()};
    std::ranges::copy(of_packages(), std::back_inserter(properties));
    return properties;
  }();
  return k_all;
}

} // namespace cmdwake::properties
