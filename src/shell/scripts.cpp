#include "cmdwake/shell/scripts.hpp"

#include "cmdwake/shell/parse.hpp"
#include "cmdwake/shell/source_calls.hpp"
#include "cmdwake/shell/sql.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/json.hpp"
#include "cmdwake/util/path.hpp"
#include "script_uses.hpp"

#include <algorithm>

namespace cmdwake::shell {

namespace {

// A heredoc that only goes into a file is that file's content, and may be a .env.
std::string without_texts_for_files(std::string_view script) {
  std::string kept;
  std::size_t done = 0;
  for (const auto& command : parse(script).commands) {
    const auto program = command.words.empty() ? "" : command.words.front().text;
    const auto to_file =
        std::ranges::find_if(command.redirects, [](const Redirect& one) { return listed(one.op, "> >>"); });
    const bool writes_data =
        (program == "cat" && to_file != command.redirects.end() && !to_file->target.text.ends_with(".sh")) ||
        program == "tee";
    for (const auto& [op, text] : command.redirects) {
      if (writes_data && listed(op, "<< <<-") && text.begin >= done) {
        kept += script.substr(done, text.begin - done);
        done = text.end;
      }
    }
  }
  return kept.append(script.substr(done));
}

std::string without_comments(std::string_view script) {
  std::string kept;
  for (const auto line : split(script, '\n')) {
    // Indentation goes too: only a heredoc's end depends on it, and then ends no later.
    if (const auto text = trim(line); !text.empty() && !text.starts_with('#')) {
      kept.append(text).append("\n");
    }
  }
  return kept;
}

// A dictionary has `.get(` too, so a request counts only with an address.
bool is_read_by_rules(std::string_view statement) {
  const bool names_an_address = contains_any(statement, {"http://", "https://"});
  return has_any_call(statement, k_calls_of_shells) || has_any_call(statement, k_calls_that_remove) ||
         has_any_call(statement, k_calls_that_open) || has_any_call(statement, k_calls_that_post) ||
         has_any_call(statement, k_calls_that_query) || has_any_call(statement, k_calls_that_drop_data) ||
         (names_an_address && has_any_call(statement, k_calls_that_request)) ||
         contains(statement, ":memory:");
}

std::string lines_with_known_calls(std::string_view source) {
  constexpr std::size_t k_longest_statement = 1000;
  // With the address in a variable, the first one in the source is taken.
  bool wants_address = has_any_call(source, k_calls_that_post);
  std::string kept;
  std::string statement;
  for (const auto line : split(source, '\n')) {
    const auto text = trim(line);
    if (starts_with_any(text, {"#", "//"})) {
      continue;
    }
    statement.append(" ").append(text);
    if (ends_with_any(text, {"(", ","}) && statement.size() < k_longest_statement) {
      continue;
    }
    const bool has_address = contains_any(statement, {"http://", "https://"});
    if (is_read_by_rules(statement) || (wants_address && has_address)) {
      kept.append(statement).append("\n");
      wants_address = wants_address && !has_address;
    }
    statement.clear();
  }
  return kept;
}

std::string statements_that_may_destroy(std::string_view sql) {
  std::string kept;
  for (const auto& words : sql_statements_in(sql)) {
    const bool makes_temporary_table = words.size() > 1 && listed(words[1], "temp temporary");
    if (makes_temporary_table ||
        (!words.empty() && listed(words[0], "drop truncate delete update alter rollback commit"))) {
      kept.append(join(words, " ")).append(";\n");
    }
  }
  return kept;
}

std::string package_script(std::string_view name, std::string_view manifest) {
  if (const JsonDocument whole{manifest}; whole.root().is_object()) {
    return std::string{whole.root()["scripts"][name].text()};
  }
  // Of a file that is known only by its edits, the last line that defines the name.
  std::string script;
  for (const auto line : split(manifest, '\n')) {
    const auto member = trim(line);
    const JsonDocument one{format("{{{}}}", member.substr(0, member.find_last_not_of(',') + 1))};
    if (const auto value = one.root()["scripts"] ? one.root()["scripts"][name] : one.root()[name]) {
      script = value.text();
    }
  }
  return script;
}

std::string heading_of(const ScriptUse& use) {
  return use.part.empty() ? use.path + "\n" : format("{}#{}\n", use.path, use.part);
}

} // namespace

std::string excerpt_of(const ScriptUse& use, std::string_view file) {
  constexpr std::string_view k_byte_order_mark = "\xEF\xBB\xBF";
  file.remove_prefix(file.starts_with(k_byte_order_mark) ? k_byte_order_mark.size() : 0);
  if (contains(file, '\0')) {
    return {};
  }
  if (!use.part.empty()) {
    return base_name(use.path) == "package.json" ? package_script(use.part, file) : recipe_of(use.part, file);
  }
  std::string excerpt;
  switch (language_of(use, file)) {
  case Language::shell: excerpt = without_comments(without_texts_for_files(file)); break;
  case Language::powershell: excerpt = without_comments(replace_all(file, "\r", "\n")); break;
  case Language::python:
  case Language::javascript: excerpt = lines_with_known_calls(file); break;
  case Language::sql: excerpt = statements_that_may_destroy(file); break;
  case Language::other: break;
  }
  if (!excerpt.empty() && file.starts_with("#!")) { // it tells the language
    excerpt.insert(0, format("{}\n", trim(before(file, "\n"))));
  }
  return excerpt;
}

std::string kept_form_of(const ScriptUse& use, std::string_view excerpt) {
  return heading_of(use).append(excerpt);
}

ScriptSource source_of_kept(const Strings& kept) {
  return [&kept](const ScriptUse& use) {
    const auto heading = heading_of(use);
    for (const auto& script : kept) {
      if (script.starts_with(heading)) {
        return script.substr(heading.size());
      }
    }
    return std::string{};
  };
}

} // namespace cmdwake::shell
