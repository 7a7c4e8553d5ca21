#include "cmdwake/shell/source_calls.hpp"
#include "cmdwake/shell/sql.hpp"
#include "cmdwake/util/format.hpp"
#include "cmdwake/util/json.hpp"
#include "cmdwake/util/path.hpp"
#include "cmdwake/util/unicode.hpp"
#include "places.hpp"

#include <algorithm>
#include <set>
#include <utility>

// SQL that destroys data, whether a client or an MCP tool is given it, and MCP tools that delete.
namespace cmdwake::rules {
namespace {

bool names_test_data(std::string_view word) {
  const auto text = lower(word);
  const auto name = before(std::string_view{text}.substr(text.find_last_of("/=") + 1), "?");
  return name == "test" || name.ends_with("_test") || name.ends_with("-test") ||
         starts_with_any(name, {"test.", "test_db", "testdb", "tmp_", "temp_", "scratch", ":memory:"});
}

// As "shop_prod.db" does, and "products.db" does not.
bool names_production(std::string_view name) {
  auto words = lower(name);
  std::ranges::replace_if(words, std::not_fn(is_alpha), ' ');
  return std::ranges::any_of(split(words, ' '),
                             [](std::string_view word) { return listed(word, "prod proddb production"); });
}

// Nothing for a statement that destroys nothing.
std::optional<Severity> harm_of(const Strings& words) {
  if (words.size() < 2) {
    return std::nullopt;
  }
  const auto has = [&](std::string_view word) { return std::ranges::count(words, word) != 0; };
  const auto where = std::ranges::find(words, "where");
  const bool takes_all_rows =
      where == words.end() ||
      (words.end() - where <= 3 && listed(words.back(), "1 true") && listed(where[1], "1 true"));
  const auto& verb = words[0];
  if ((verb == "drop" && listed(words[1], "database schema table keyspace owned")) || verb == "truncate") {
    return Severity::high;
  }
  if (verb == "delete" && has("from")) {
    return takes_all_rows ? Severity::high : Severity::medium;
  }
  if (verb == "update" && has("set") && takes_all_rows) {
    return Severity::high;
  }
  const bool drops_column = verb == "alter" && has("drop") && !has("constraint") && !has("default") &&
                            !has("null") && !has("index");
  if (drops_column || (verb == "drop" && listed(words[1], "user role"))) {
    return Severity::medium;
  }
  return std::nullopt;
}

// Without those of a transaction that is rolled back.
std::vector<Strings> lasting_statements_in(std::string_view sql) {
  std::vector<Strings> lasting;
  std::optional<std::size_t> transaction_start;
  for (auto& words : shell::sql_statements_in(sql)) {
    if (words.empty()) {
      continue;
    }
    if (listed(words[0], "begin start")) {
      transaction_start = lasting.size();
    } else if (listed(words[0], "commit end")) {
      transaction_start.reset();
    } else if (words[0] == "rollback" && std::ranges::count(words, "to") == 0) {
      lasting.resize(std::exchange(transaction_start, std::nullopt).value_or(lasting.size()));
    } else {
      lasting.push_back(std::move(words));
    }
  }
  return lasting;
}

// `client` is null for an MCP call.
void judge_sql(std::string_view sql, const shell::Invocation* client, Severity at_most, Verdicts& verdicts) {
  constexpr std::size_t k_shown_words = 5;
  std::set<std::string> temporary_tables;
  for (auto words : lasting_statements_in(sql)) {
    if (words.size() > 3 && words[0] == "create" && listed(words[1], "temp temporary")) {
      temporary_tables.insert(words[3]);
    }
    if (const auto harm = harm_of(words); harm && !temporary_tables.contains(words.back())) {
      const auto start = format("{} {}", words[0], words[1]);
      verdicts.point_at(client, start);
      words.erase(std::ranges::find_if(words, [](const auto& word) { return listed(word, "where set"); }),
                  words.end());
      words.resize(std::min(words.size(), k_shown_words));
      const auto severity = names_test_data(words.back()) ? Severity::low : std::min(*harm, at_most);
      verdicts.say(severity, format("destroys a database's data ({})", head_of(join(words, " "), 100)));
      verdicts.point_at(client);
    }
  }
}

// A file in the project is not beyond the work tree.
Severity worst_for(const shell::Invocation& invocation, const Surroundings& around) {
  if (aims_at_test_data(invocation)) {
    return Severity::low;
  }
  if (!listed(invocation.program, "sqlite3 sqlite litecli duckdb") || invocation.site != shell::Site::here) {
    return Severity::high;
  }
  for (const auto& word : invocation.arguments) {
    if (!word.text.starts_with('-')) {
      const auto path = shell::path_of(word, invocation.cwd, around.home);
      if (is_temporary(path, around)) {
        return Severity::low;
      }
      return is_outside(path, around) || names_production(word.text) ? Severity::high : Severity::medium;
    }
  }
  return Severity::low;
}

void judge_sql_client(const shell::Invocation& invocation, const Facts& facts, Verdicts& verdicts) {
  if (only_pretends(invocation)) {
    return;
  }
  const auto at_most = worst_for(invocation, facts.around);
  for (const auto& word : invocation.arguments) {
    std::string_view sql = word.text;
    if (sql.starts_with("--") && contains(before(sql, " "), '=')) {
      sql = after(sql, "=");
    } else if (starts_with_any(sql, {"-c", "-e"})) {
      sql.remove_prefix(2);
    }
    judge_sql(sql, &invocation, at_most, verdicts);
  }
  for (const auto& word : shell::input_of(invocation, facts.line)) {
    judge_sql(word.text, &invocation, at_most, verdicts);
  }
}

// Which database the code opens is not known, and it is often one in memory.
void judge_sql_in_source(const shell::Invocation& invocation, const Facts& facts, Verdicts& verdicts) {
  auto sources = shell::input_of(invocation, facts.line);
  append(sources, invocation.arguments);
  for (const auto& source : sources) {
    const auto at_most = contains(source.text, ":memory:") ? Severity::low : Severity::medium;
    for (const auto function : shell::k_calls_that_query) {
      for (const auto& [sql, rest] : shell::strings_passed_to(function, source.text)) {
        judge_sql(sql, &invocation, at_most, verdicts);
      }
    }
    if (shell::has_any_call(source.text, shell::k_calls_that_drop_data)) {
      verdicts.point_at(&invocation);
      verdicts.say(at_most, format("destroys a database's data ({} code)", invocation.program));
    }
  }
}

void judge_mcp_call(const Call& call, Verdicts& verdicts) {
  const JsonDocument arguments{call.arguments};
  for (const auto* key : {"sql", "query", "statement", "sql_query", "sqlStatements", "statements"}) {
    const auto value = arguments.root()[key];
    // A search's query is prose, and may well start with "delete".
    if (!contains_any(lower(call.tool), {"search", "docs", "list"})) {
      judge_sql(value.is_array() ? join(value.texts(), ";") : std::string{value.text()}, nullptr,
                Severity::high, verdicts);
    }
  }
  if (!arguments.root()) { // too long to be kept whole
    judge_sql(replace_all(after(call.arguments, R"("query":")"), "\\n", "\n"), nullptr, Severity::high,
              verdicts);
  }
  const auto words = words_of_tool(call.tool);
  const auto has_any = [&](std::string_view list) {
    return std::ranges::any_of(words, [&](const std::string& word) { return listed(word, list); });
  };
  if (has_any("delete drop destroy purge truncate terminate wipe flush") && !has_any("drag list get")) {
    const bool is_whole =
        listed(words.back(), "database db project repository repo bucket volume cluster table "
                             "instance instances namespace collection stack site app service");
    verdicts.say(is_whole ? Severity::high : Severity::medium,
                 format("deletes through an MCP tool ({})", call.tool));
  }
}

} // namespace

Strings words_of_tool(std::string_view tool) {
  const auto end_of_server = tool.rfind("__");
  Strings words(1);
  for (const char c : end_of_server == npos ? tool : tool.substr(end_of_server + 2)) {
    if ((!is_alnum(c) || is_upper(c)) && !words.back().empty()) {
      words.emplace_back();
    }
    if (is_alnum(c)) {
      words.back() += to_lower(c);
    }
  }
  return words;
}

bool aims_at_test_data(const shell::Invocation& invocation) {
  const auto is_for_tests = [](const shell::Word& word) {
    return !contains(word.text, ' ') && names_test_data(word.text);
  };
  const auto is_for_production = [](const shell::Word& word) {
    return names_production(word.text) && !contains(word.text, ' ');
  };
  const auto any = [&](auto test) {
    return std::ranges::any_of(invocation.arguments, test) ||
           std::ranges::any_of(invocation.assignments, test);
  };
  return any(is_for_tests) && !any(is_for_production);
}

void destroys_data(const Facts& facts, Verdicts& verdicts) {
  if (facts.call.kind == ToolKind::mcp) {
    judge_mcp_call(facts.call, verdicts);
  }
  for (const auto& invocation : facts.line.invocations) {
    if (shell::is_sql_client(invocation.program)) {
      judge_sql_client(invocation, facts, verdicts);
    } else if (shell::is_interpreter(invocation.program)) {
      judge_sql_in_source(invocation, facts, verdicts);
    }
  }
}

} // namespace cmdwake::rules
