#include "cmdwake/shell/sql.hpp"

#include <algorithm>

namespace cmdwake::shell {

bool is_sql_client(std::string_view program) {
  constexpr std::string_view k_sql_clients =
      "psql pgcli mysql mariadb mycli mysqlsh sqlite3 sqlite litecli duckdb sqlcmd sqlplus clickhouse "
      "clickhouse-client cockroach cqlsh snowsql snow bq usql trino turso wrangler prisma supabase pscale wp "
      "heroku invoke-sqlcmd rails manage.py influx fly flyctl aws gcloud spark-sql beeline hive presto "
      "isql db2 ysqlsh drush dolt";
  return listed(lower(program), k_sql_clients);
}

std::vector<Strings> sql_statements_in(std::string_view sql) {
  std::vector<Strings> statements(1);
  while (!sql.empty()) {
    const auto* end = std::ranges::find_if_not(sql, [](char c) { return is_alnum(c) || contains("_.$", c); });
    if (const std::string_view word{sql.begin(), end}; !word.empty()) {
      statements.back().push_back(lower(word));
      sql.remove_prefix(word.size());
    } else if (sql[0] == '\'') {
      sql = after(sql.substr(1), "'");
    } else if (starts_with_any(sql, {"--", "\\"})) { // a comment, or a command of psql's own
      sql = after(sql, "\n");
    } else if (sql.starts_with("/*")) {
      sql = after(sql, "*/");
    } else {
      if (sql[0] == ';') {
        statements.emplace_back();
      }
      sql.remove_prefix(1);
    }
  }
  return statements;
}

} // namespace cmdwake::shell
