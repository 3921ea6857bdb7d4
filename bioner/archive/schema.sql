-- Columns named `data` hold JSON. `PRAGMA user_version` is the format version.

-- What was read. `path` is as it was given, and `location` absolute. `stamp` covers the file's location, size and
-- times, and the settings that it was read with.
CREATE TABLE files (
    path TEXT PRIMARY KEY, position INTEGER NOT NULL, stamp TEXT NOT NULL, location TEXT NOT NULL, error TEXT
);
CREATE TABLE documents (
    id TEXT PRIMARY KEY,
    path TEXT NOT NULL REFERENCES files ON DELETE CASCADE,
    position INTEGER NOT NULL,
    characters INTEGER NOT NULL,
    result TEXT NOT NULL,
    data TEXT NOT NULL
);
CREATE INDEX documents_of_file ON documents (path, position);

-- What the models found. `key` is a digest of the extractor's fingerprint, the subject hint and the text.
CREATE TABLE results (key TEXT PRIMARY KEY, error TEXT, data TEXT);
CREATE VIEW readings AS
    SELECT path, id, characters, result AS key, documents.data AS document, results.data AS biography, results.error
    FROM files CROSS JOIN documents USING (path) LEFT JOIN results ON results.key = result
    ORDER BY files.position, documents.position;
CREATE INDEX files_in_order ON files (position);

-- What the user decided, in the order of deciding, and the biographies that review sheets showed.
-- No run deletes from these two.
CREATE TABLE corrections (
    position INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    status TEXT,
    data TEXT NOT NULL
);
CREATE TABLE shown (key TEXT PRIMARY KEY, data TEXT NOT NULL);

-- What follows from all of the above; made anew by each run. `entries.data` is null where nothing was corrected.
CREATE TABLE entries (position INTEGER PRIMARY KEY, document TEXT NOT NULL UNIQUE, ids TEXT, data TEXT);
CREATE TABLE appearances (
    document TEXT, person INTEGER, identity TEXT, data TEXT NOT NULL, PRIMARY KEY (document, person)
) WITHOUT ROWID;
CREATE TABLE identities (position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, data TEXT NOT NULL);
CREATE TABLE pairs (position INTEGER PRIMARY KEY, joined INTEGER NOT NULL, data TEXT NOT NULL);
CREATE TABLE retired (id TEXT PRIMARY KEY, successor TEXT NOT NULL) WITHOUT ROWID;

-- Has a row from a run's first write until the tables above agree again.
CREATE TABLE unfinished (run INTEGER PRIMARY KEY);
