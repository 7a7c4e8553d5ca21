-- Everything here follows from the journal, and `cmdwake rebuild` makes it again.
-- After a change here, raise k_derived_version in src/store/upgrade.cpp.
-- Times are milliseconds since 1970 (UTC), lists are JSON arrays, and NULL means not known.

CREATE TABLE calls (
  id INTEGER PRIMARY KEY, time INTEGER NOT NULL, kind TEXT NOT NULL, command TEXT, targets TEXT,
  tool TEXT NOT NULL, outcome TEXT NOT NULL, exit_code INTEGER, agent TEXT, session TEXT, repo TEXT,
  time_estimated INTEGER, ended INTEGER, duration_ms INTEGER, background INTEGER, host TEXT,
  subagent TEXT, turn INTEGER, cwd TEXT, branch TEXT, permission_mode TEXT, sandbox TEXT,
  elsewhere INTEGER, observed INTEGER, understood INTEGER, commits INTEGER, commit_lines TEXT,
  output_event INTEGER, sources TEXT, events TEXT, description TEXT, arguments TEXT, input TEXT,
  asked INTEGER, refused_by TEXT, output_has_mask INTEGER, added TEXT, changed TEXT, deleted TEXT,
  changed_count INTEGER, changed_evidence TEXT, tests TEXT, text_event INTEGER
);
-- For spans of time, and the newest commands.
CREATE INDEX calls_by_time ON calls (time, kind);
-- For --session, neighbours, and reading a session into the cache.
CREATE INDEX calls_by_session ON calls (session, time);
-- For the sessions that were at work in a repository before a commit.
CREATE INDEX calls_by_repo ON calls (repo, time);
-- For the calls that made commits.
CREATE INDEX calls_committing ON calls (repo, time) WHERE commits;

-- One report of one call; merge/pairing.hpp explains sightings, lanes and buckets. `first` is its first event.
-- Sightings that were paired share `call`, and `lanes` is a bit mask of their lanes.
-- `id` is a hash, so a batch touches many pages of whatever is sorted by it. That is why it has a slim index
-- and is not the primary key.
CREATE TABLE sightings (
  first INTEGER PRIMARY KEY, id INTEGER NOT NULL UNIQUE, bucket INTEGER NOT NULL, lane INTEGER NOT NULL,
  time INTEGER, ended INTEGER, output INTEGER, exit_code INTEGER, by_subagent INTEGER, has_item INTEGER,
  given_id INTEGER, call INTEGER, lanes INTEGER, events TEXT
);
-- For the groups that still lack a lane.
CREATE INDEX sightings_by_bucket ON sightings (bucket, lanes);
-- For the other members of a group.
CREATE INDEX sightings_by_call ON sightings (call) WHERE call != first;

-- The events whose key was taken by a different one (see merge/identity.hpp), so that each is stored once.
-- `telling` is a hash of what the event says.
CREATE TABLE repeats (key TEXT, telling INTEGER, seq INTEGER, PRIMARY KEY (key, telling, seq)) WITHOUT ROWID;

-- The events whose sighting does not follow from their call's id, mostly because an earlier call had that id.
-- `use` is a hash of the id, the route and the sub-agent.
CREATE TABLE reused_ids (seq INTEGER PRIMARY KEY, use INTEGER NOT NULL, sighting INTEGER NOT NULL);
-- For the latest call with an id.
CREATE INDEX reused_ids_by_use ON reused_ids (use);

CREATE TABLE sessions (
  id TEXT PRIMARY KEY, agent TEXT, repo TEXT, cwd TEXT, first INTEGER, last INTEGER, sources TEXT,
  hooked_before_calls INTEGER, has_gaps INTEGER, needs_pairing INTEGER, last_call INTEGER,
  last_turn_end INTEGER, running INTEGER, running_turn INTEGER, recent_starts TEXT,
  last_activity INTEGER, last_end INTEGER, host TEXT
) WITHOUT ROWID;

-- One prompt may stand here once for each route that reported it.
CREATE TABLE prompts (id INTEGER PRIMARY KEY, session TEXT, time INTEGER, turn INTEGER, text TEXT);
CREATE INDEX prompts_by_session ON prompts (session, time);

-- The titles that the agents' clients saved. `chosen` says that the person chose it.
CREATE TABLE titles (session TEXT, chosen INTEGER, time INTEGER, id INTEGER, text TEXT, PRIMARY KEY (session, chosen, time, id)) WITHOUT ROWID;

-- What an agent was allowed to do from each time on.
CREATE TABLE permissions (
  session TEXT, time INTEGER, id INTEGER, turn INTEGER, subagent TEXT, permission_mode TEXT,
  sandbox TEXT, network TEXT, PRIMARY KEY (session, time, id)
) WITHOUT ROWID;

-- What should have been recorded and was not.
CREATE TABLE gaps (time INTEGER, id INTEGER, agent TEXT, session TEXT, reason TEXT, PRIMARY KEY (time, id)) WITHOUT ROWID;

-- The runs of streams (see model/run.hpp), against which a stream that is read from a file is matched.
CREATE TABLE runs (session TEXT, id TEXT, first INTEGER, length INTEGER, PRIMARY KEY (session, id)) WITHOUT ROWID;

-- Where calls ran, and what HEAD was when a hook last read it.
CREATE TABLE workplaces (
  repo TEXT, host TEXT, elsewhere INTEGER, seen INTEGER, head TEXT, reflog_size INTEGER,
  PRIMARY KEY (repo, host, elsewhere)
) WITHOUT ROWID;

-- The moves of HEAD. `time` is the reflog's, and `position` is our best estimate (see HeadMove).
CREATE TABLE moves (
  id INTEGER PRIMARY KEY, repo TEXT, host TEXT, elsewhere INTEGER, position INTEGER, old_head TEXT,
  new_head TEXT, time INTEGER, author TEXT, message TEXT, not_before INTEGER, noticed INTEGER
);
-- For the commits around a call, and for --commit.
CREATE INDEX moves_by_position ON moves (repo, position);
CREATE INDEX moves_by_head ON moves (new_head);

-- What was pruned, by a hash of the session's id, so that an import does not bring it back.
CREATE TABLE pruned (session INTEGER PRIMARY KEY, events_before INTEGER, output_before INTEGER);
-- The same for copies in other sessions (see marks_of in store/erasure.hpp).
CREATE TABLE pruned_marks (mark INTEGER PRIMARY KEY, output_only INTEGER);

-- Each erasure event, with how many events it changed and between which numbers they lie.
CREATE TABLE erasures (
  id INTEGER PRIMARY KEY, time INTEGER, reason TEXT, events INTEGER, first_event INTEGER, last_event INTEGER
);
