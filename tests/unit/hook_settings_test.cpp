#include "../../src/agents/common/hook_settings.hpp"
#include "catch.hpp"
#include "cmdwake/util/error.hpp"
#include "cmdwake/util/json.hpp"

#include <array>

namespace cmdwake::agents {
namespace {

using Backup = FileEdit::Backup;

// The rows write ' for ", and a word in capitals for each handler.
std::string spelled_out(std::string_view shorthand) {
  auto text = replace_all(shorthand, "OURS", "{'type':'command','command':'cmdwake hook','timeout':10}");
  text = replace_all(text, "OLDER", "{'type':'command','command':'/opt/cmdwake hook --guard'}");
  text = replace_all(text, "THEIRS", "{'type':'command','command':'say done'}");
  text = replace_all(text, "WRAPPED", "{'type':'command','command':'cmdwake hook; say done'}");
  return replace_all(text, "'", "\"");
}

std::string canonical(const std::optional<std::string>& json) {
  return JsonDocument{json.value_or("null")}.root().dump();
}

FileEdit installed_into(SavedFile file) {
  return with_hooks(std::move(file), std::array{HookEntry{"Stop", spelled_out("{'hooks':[OURS]}")}});
}

TEST_CASE("installing adds our hook once, and moves no other", "[settings]") {
  const auto [name, original, expected] = GENERATE(table<std::string, std::string, std::string>({
      {"an empty file", " \n", "{'hooks':{'Stop':[{'hooks':[OURS]}]}}"},
      {"a byte order mark", "\xEF\xBB\xBF{'model':'a'}", "{'model':'a','hooks':{'Stop':[{'hooks':[OURS]}]}}"},
      {"after another hook", "{'hooks':{'Stop':[{'hooks':[THEIRS]}]}}",
       "{'hooks':{'Stop':[{'hooks':[THEIRS]},{'hooks':[OURS]}]}}"},
      {"in the place of an older one", "{'hooks':{'Stop':[{'hooks':[OLDER]},{'hooks':[THEIRS]}]}}",
       "{'hooks':{'Stop':[{'hooks':[OURS]},{'hooks':[THEIRS]}]}}"},
      {"out of a shared group", "{'hooks':{'Stop':[{'hooks':[THEIRS,OLDER]}]}}",
       "{'hooks':{'Stop':[{'hooks':[THEIRS]},{'hooks':[OURS]}]}}"},
      {"two become one", "{'hooks':{'Stop':[{'hooks':[OLDER]},{'hooks':[OLDER]}]}}",
       "{'hooks':{'Stop':[{'hooks':[OURS]}]}}"},
      {"an event that is no longer wanted", "{'hooks':{'Setup':[{'hooks':[OLDER]}]}}",
       "{'hooks':{'Stop':[{'hooks':[OURS]}]}}"},
      {"a user's script that calls us", "{'hooks':{'Stop':[{'hooks':[WRAPPED]}]}}",
       "{'hooks':{'Stop':[{'hooks':[WRAPPED]},{'hooks':[OURS]}]}}"},
  }));
  CAPTURE(name);
  const auto edit = installed_into({.text = spelled_out(original)});
  CHECK(canonical(edit.text) == canonical(spelled_out(expected)));
  CHECK_FALSE(installed_into({.text = edit.text}).changes());
}

TEST_CASE("installing keeps a file's layout, and uninstalling restores each byte", "[settings]") {
  const auto [original, start] = GENERATE(table<std::string, std::string>({
      {"{'z':1,'a':2}", "{'z':1,'a':2,\n  'hooks'"},
      {"{\n    'z': 1\n}", "{\n    'z': 1,\n    'hooks'"},
      {"{\r\n\t'z': 1\r\n}\r\n", "{\r\n\t'z': 1,\r\n\t'hooks'"},
      {"{'hooks':{'Stop':[]}}", "{'hooks':{'Stop':[\n"},
      {"{'z': [1e3,  '\\u00e9'], 'hoo\\u006bs': {}}", "{'z': [1e3,  '\\u00e9'], 'hoo\\u006bs': {\n"},
  }));
  CAPTURE(original);
  const auto text = spelled_out(original);
  const auto edit = installed_into({.text = text});
  CHECK(edit.text.value_or("").substr(0, start.size()) == spelled_out(start));
  CHECK(edit.backup == Backup::write);
  CHECK(installed_into({.text = edit.text, .backup = text}).backup == Backup::keep);

  const auto undone = without_hooks({.text = edit.text, .backup = text});
  CHECK(undone.text == text);
  CHECK(undone.backup == Backup::remove);
}

TEST_CASE("uninstalling removes our hooks and what only they filled", "[settings]") {
  // "null" means that the file is removed.
  const auto [name, original, is_link, expected] =
      GENERATE(table<std::string, std::string, bool, std::string>({
          {"nothing of ours", "{'hooks':{'Stop':[]}}", false, "{'hooks':{'Stop':[]}}"},
          {"a file that we made", "{'hooks':{'Stop':[{'hooks':[OURS]}]}}", false, "null"},
          {"the same behind a link", "{'hooks':{'Stop':[{'hooks':[OURS]}]}}", true, "{}"},
          {"other settings", "{'model':'a','hooks':{'Stop':[{'hooks':[OURS]}]}}", false, "{'model':'a'}"},
          {"a shared group", "{'hooks':{'Stop':[{'hooks':[OLDER,THEIRS]}]}}", false,
           "{'hooks':{'Stop':[{'hooks':[THEIRS]}]}}"},
      }));
  CAPTURE(name);
  const auto edit = without_hooks({.text = spelled_out(original), .is_link = is_link});
  CHECK(canonical(edit.text) == canonical(spelled_out(expected)));
}

TEST_CASE("a settings file that makes no sense is refused with the cause", "[settings]") {
  const auto [text, cause] = GENERATE(table<std::string, std::string>({
      {"{\n'a': 1,\n}", "not valid JSON, at line 3"},
      {"[]", "does not hold a JSON object"},
      {"{'hooks':[]}", "is not an object"},
      {"{'hooks':{'Stop':1}}", "hooks for Stop are not a list"},
      {"\xFF\xFE{", "not UTF-8"},
      {std::string(1000, '[') + std::string(1000, ']'), "nested too deeply"},
  }));
  std::string message;
  try {
    installed_into({.text = spelled_out(text)});
  } catch (const Error& error) {
    message = error.what();
  }
  CAPTURE(message, cause);
  CHECK(contains(message, cause));
}

} // namespace
} // namespace cmdwake::agents
