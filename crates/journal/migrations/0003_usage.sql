CREATE TABLE accounts (
    id TEXT PRIMARY KEY,
    data TEXT NOT NULL
);

CREATE TABLE usage_logs (
    number BIGINT PRIMARY KEY,
    data TEXT NOT NULL
);

CREATE TABLE usage_sheets (
    -- Its log's number times 2^32, plus its own.
    place BIGINT PRIMARY KEY,
    data TEXT NOT NULL
);

CREATE TABLE usage_owners (
    conversation TEXT PRIMARY KEY,
    data TEXT NOT NULL
);
