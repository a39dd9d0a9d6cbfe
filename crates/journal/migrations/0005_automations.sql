CREATE TABLE flow_runs (
    id TEXT PRIMARY KEY,
    flow TEXT NOT NULL,
    -- Rises with each run of any flow.
    number BIGINT NOT NULL,
    -- 1 while it waits or runs.
    open BIGINT NOT NULL,
    data TEXT NOT NULL
);
CREATE INDEX flow_runs_by_flow ON flow_runs (flow, number);

-- How far a trigger, a channel or a conductor has got.
CREATE TABLE marks (
    key TEXT PRIMARY KEY,
    data TEXT NOT NULL
);

-- What has been dealt with, so that it is not again.
CREATE TABLE deliveries (
    key TEXT PRIMARY KEY,
    created BIGINT NOT NULL
);
CREATE INDEX deliveries_by_age ON deliveries (created);

CREATE TABLE dispatches (
    id TEXT PRIMARY KEY,
    due BIGINT NOT NULL,
    data TEXT NOT NULL
);
