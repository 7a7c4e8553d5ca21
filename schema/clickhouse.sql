-- Tables for the exports of many machines; docs/teams.md shows how to load them.
-- A row that is loaded again replaces its earlier self, so read them with FINAL.
-- Times are RFC 3339 in UTC, which sorts as text, and an empty string means not known.

CREATE DATABASE IF NOT EXISTS cmdwake;

-- One row for each event. Its key is the same in every store that holds it.
CREATE TABLE IF NOT EXISTS cmdwake.events (
  key String, time String, kind String, exported_by String, seq UInt64, hash String,
  host String, agent String, session String, call String, tool String, command String, targets Array(String),
  text String, cwd String, repo String, outcome String, exit_code Nullable(Int64), output String
) ENGINE = ReplacingMergeTree ORDER BY key;

-- One row for each package that a call asked for or brought in, as `cmdwake packages` gives it.
CREATE TABLE IF NOT EXISTS cmdwake.packages (
  name String, ecosystem String, host String, time String, version String, outcome String,
  looks_like String, prompt String
) ENGINE = ReplacingMergeTree ORDER BY (name, ecosystem, host, time);
