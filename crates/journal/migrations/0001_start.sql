CREATE TABLE events (
    seq BIGINT PRIMARY KEY,
    data TEXT NOT NULL
);

CREATE TABLE runs (
    id TEXT PRIMARY KEY,
    vault TEXT NOT NULL,
    project TEXT NOT NULL,
    task TEXT NOT NULL,
    -- Rises with each run of a task; the highest is the latest.
    number BIGINT NOT NULL,
    -- 1 while the daemon has something left to do for it.
    unsettled BIGINT NOT NULL,
    data TEXT NOT NULL
);
CREATE INDEX runs_by_task ON runs (vault, project, task, number);
CREATE INDEX runs_unsettled ON runs (unsettled);

CREATE TABLE sessions (
    id TEXT PRIMARY KEY,
    live BIGINT NOT NULL,
    created BIGINT NOT NULL,
    data TEXT NOT NULL
);
CREATE INDEX sessions_live ON sessions (live);

CREATE TABLE messages (
    id TEXT PRIMARY KEY,
    session TEXT NOT NULL,
    pending BIGINT NOT NULL,
    created BIGINT NOT NULL,
    data TEXT NOT NULL
);
CREATE INDEX messages_by_session ON messages (session, pending, created);

CREATE TABLE approvals (
    id TEXT PRIMARY KEY,
    pending BIGINT NOT NULL,
    created BIGINT NOT NULL,
    data TEXT NOT NULL
);
CREATE INDEX approvals_pending ON approvals (pending, created);

CREATE TABLE tokens (
    name TEXT PRIMARY KEY,
    -- SHA-256 of the secret, which is not kept.
    hash TEXT NOT NULL UNIQUE,
    data TEXT NOT NULL
);
