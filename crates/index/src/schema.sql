CREATE TABLE IF NOT EXISTS transcripts (
    number INTEGER PRIMARY KEY,
    data TEXT NOT NULL
);

-- An id starts with the message's time, so the latest hits come first without sorting.
CREATE TABLE IF NOT EXISTS said (
    id INTEGER PRIMARY KEY,
    transcript INTEGER NOT NULL,
    by_person INTEGER NOT NULL,
    text TEXT NOT NULL,
    -- What is indexed, where that is not the text itself.
    spaced TEXT
);
CREATE INDEX IF NOT EXISTS said_by_transcript ON said (transcript);

CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(
    text, content = '', contentless_delete = 1, tokenize = 'unicode61 remove_diacritics 2'
);
CREATE TRIGGER IF NOT EXISTS index_said AFTER INSERT ON said BEGIN
    INSERT INTO words (rowid, text) VALUES (new.id, coalesce(new.spaced, new.text));
END;
CREATE TRIGGER IF NOT EXISTS forget_said AFTER DELETE ON said BEGIN
    DELETE FROM words WHERE rowid = old.id;
END;
