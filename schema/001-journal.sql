-- The journal is the only original; docs/store.md describes it. Never edit a migration: add the next.

-- First, so that it is the file's second page, where it can be read without SQLite (see StoreFiles).
CREATE TABLE epoch (mark TEXT NOT NULL);

CREATE TABLE journal (
  seq INTEGER PRIMARY KEY,
  key BLOB NOT NULL UNIQUE,
  time INTEGER NOT NULL,
  kind TEXT NOT NULL,
  hash BLOB NOT NULL,
  salt BLOB,
  -- The digests that the chain was made with, once an erasure has changed the texts.
  erased_digests BLOB,
  body TEXT,
  output BLOB
);

-- How far files have been read. Losing this only costs time.
CREATE TABLE cursors (file INTEGER PRIMARY KEY, state TEXT NOT NULL);
