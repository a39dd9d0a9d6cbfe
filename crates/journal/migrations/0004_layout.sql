-- One row for each piece, so that a damaged one costs only itself.
CREATE TABLE layout (
    key TEXT PRIMARY KEY,
    data TEXT NOT NULL
);
