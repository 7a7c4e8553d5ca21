-- What was worked out from the store and from git. These tables are no contract: any other build of the program
-- starts them afresh. Times are milliseconds, and a BLOB holds a struct (see util/packing.hpp).

-- One row: the program and settings that made it, and the last event that it has taken note of.
CREATE TABLE basis (made_with INTEGER NOT NULL, last_event INTEGER, last_hash BLOB);

-- Kept by `analysis`. A session goes by a hash of its id.

-- The sessions that have changed since they were read. `afresh` if that does not show in their calls.
CREATE TABLE unread (session INTEGER UNIQUE, name TEXT, afresh INTEGER);
CREATE TABLE sessions (session INTEGER PRIMARY KEY, name TEXT, notes BLOB);
CREATE TABLE contexts (id INTEGER PRIMARY KEY, context BLOB);
CREATE TABLE readings (time INTEGER, id INTEGER, session INTEGER, reading BLOB, PRIMARY KEY (time, id)) WITHOUT ROWID;
-- The work trees in which calls have run, and whether some ran in one inside it that was then removed.
CREATE TABLE roots (root TEXT PRIMARY KEY, had_inner_tree INTEGER) WITHOUT ROWID;
-- The sessions whose findings depend on a repository's other work trees, with a hash of those.
CREATE TABLE tree_users (
  project TEXT, elsewhere INTEGER, trees INTEGER, session INTEGER, name TEXT,
  PRIMARY KEY (project, elsewhere, trees, session)
) WITHOUT ROWID;

-- Kept by `commits`. A repository goes by a hash of its git folder, and a place by one of its Workplace.

-- `generation` counts the changes to its commits; at `emptied`, all were dropped.
CREATE TABLE repositories (id INTEGER PRIMARY KEY, generation INTEGER, emptied INTEGER, listing BLOB, tips BLOB);
CREATE TABLE commits (
  repository INTEGER, hash TEXT, standing TEXT, generation INTEGER, time INTEGER, authored INTEGER, author TEXT,
  details BLOB, changes BLOB
);
CREATE UNIQUE INDEX commits_by_hash ON commits (repository, hash);
CREATE INDEX commits_by_time ON commits (repository, time);
CREATE INDEX commits_by_authored ON commits (repository, authored);
CREATE INDEX commits_by_generation ON commits (repository, generation);

-- `tree` is a hash of a workplace's repository and `elsewhere`.
CREATE TABLE writes (
  tree INTEGER, time INTEGER, call INTEGER, path TEXT, host TEXT, session TEXT, cwd TEXT, branch TEXT,
  observed INTEGER, span INTEGER, PRIMARY KEY (tree, time, call, path)
) WITHOUT ROWID;

-- `stale_from` is the time of the earliest change to its calls since it was linked, or else the last time of all.
CREATE TABLE places (id INTEGER PRIMARY KEY, repo TEXT, stale_from INTEGER, state BLOB);
CREATE INDEX places_by_repo ON places (repo);

-- In these three, `rank` orders the rows of one time.
CREATE TABLE heads (
  place INTEGER, time INTEGER, rank INTEGER, hash TEXT, made INTEGER, PRIMARY KEY (place, time, rank)
) WITHOUT ROWID;
CREATE TABLE boundaries (
  place INTEGER, time INTEGER, rank INTEGER, hash TEXT, ours INTEGER, boundary BLOB, PRIMARY KEY (place, time, rank)
) WITHOUT ROWID;
CREATE INDEX boundaries_by_hash ON boundaries (place, hash);
CREATE TABLE links (
  place INTEGER, time INTEGER, rank INTEGER, session INTEGER, part BLOB, PRIMARY KEY (place, time, rank, session)
) WITHOUT ROWID;
CREATE INDEX links_by_session ON links (session, place);
