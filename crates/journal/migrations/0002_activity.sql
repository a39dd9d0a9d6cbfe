CREATE TABLE activity (
    seq BIGINT PRIMARY KEY,
    deed TEXT NOT NULL,
    -- Empty for an entry that is no project's.
    project TEXT NOT NULL,
    data TEXT NOT NULL
);
CREATE INDEX activity_by_deed ON activity (deed, seq);
