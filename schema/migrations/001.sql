-- Format 1. docs/format.md describes it. Programs read the views; the tables may change in a later format.
--
-- Tables hold integer codes, which name_row turns into text for each match; lengths in thousandths of a tile; and 0
-- for "none". History is clustered by match. No view has a GROUP BY or a window, so a filter on match_id reaches the keys.

-- The journal

CREATE TABLE document_row (hash TEXT PRIMARY KEY, body TEXT NOT NULL) STRICT;

-- What users have stored under /rules, /maps and /bots. No match depends on it.
CREATE TABLE library_row (kind TEXT NOT NULL, name TEXT NOT NULL, body TEXT NOT NULL, PRIMARY KEY (kind, name)) STRICT;

CREATE TABLE match_row (
    match_id INTEGER PRIMARY KEY AUTOINCREMENT,
    hidden INT NOT NULL, -- 1 while it is being written in several commits, or deleted
    uid TEXT NOT NULL,
    name TEXT,
    label TEXT,
    clock TEXT NOT NULL,
    speed INT NOT NULL, -- thousandths of the rules' own pace
    paused INT NOT NULL,
    tick INT NOT NULL,
    hash TEXT,
    winner INT,
    end_reason TEXT,
    seed INT NOT NULL,
    fog INT NOT NULL,
    rules TEXT NOT NULL,
    map TEXT NOT NULL,
    setup_hash TEXT NOT NULL, -- of the setup less its documents
    rules_hash TEXT NOT NULL,
    map_hash TEXT NOT NULL,
    parent_match_id INT,
    parent_uid TEXT,
    fork_tick INT,
    engine INT NOT NULL,
    created_at TEXT NOT NULL
) STRICT;
CREATE UNIQUE INDEX match_by_uid ON match_row (uid, hidden * match_id); -- no two that are shown share a uid
CREATE INDEX match_by_label ON match_row (label) WHERE label IS NOT NULL;

CREATE TABLE player_row (
    match_id INT, player INT, name TEXT, bot TEXT, bot_hash TEXT,
    PRIMARY KEY (match_id, player)
) STRICT, WITHOUT ROWID;

CREATE TABLE input_row (
    match_id INT, input_id INT, tick INT NOT NULL, player INT NOT NULL, key TEXT, body TEXT NOT NULL, note TEXT,
    received_at TEXT NOT NULL,
    PRIMARY KEY (match_id, input_id)
) STRICT, WITHOUT ROWID;
CREATE UNIQUE INDEX input_by_key ON input_row (match_id, player, key) WHERE key IS NOT NULL;

CREATE TABLE name_row (match_id INT, code INT, text TEXT NOT NULL, PRIMARY KEY (match_id, code)) STRICT, WITHOUT ROWID;

-- The tape. Each row is one zstd frame. A chunk is one row once it is packed, and until then a row for each commit.

CREATE TABLE tape_row (
    match_id INT NOT NULL, first_tick INT NOT NULL, last_tick INT NOT NULL, chunk_tick INT NOT NULL,
    last_seq INT NOT NULL, bytes BLOB NOT NULL,
    UNIQUE (match_id, first_tick)
) STRICT;

-- The history

CREATE TABLE unit_row (
    match_id INT, unit_id INT, type INT, player INT, family_id INT, born_tick INT, died_tick INT,
    PRIMARY KEY (match_id, unit_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE unit_event_row (
    match_id INT, seq INT, tick INT, event INT, unit_id INT, other_id INT, resource INT, amount INT, detail INT,
    PRIMARY KEY (match_id, seq)
) STRICT, WITHOUT ROWID;

CREATE TABLE command_row (
    match_id INT, command_id INT, seq INT, tick INT, player INT, action INT, mode INT, family_id INT, input_id INT,
    decision_id INT, status INT, reason INT, created_id INT, target_id INT, x INT, y INT, type INT, amount INT,
    PRIMARY KEY (match_id, command_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE command_unit_row (
    match_id INT, command_id INT, unit_id INT, reason INT,
    PRIMARY KEY (match_id, command_id, unit_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE blob_event_row (
    match_id INT, seq INT, tick INT, event INT, blob_id INT, player INT, unit_id INT, command_id INT,
    by_command_id INT, reason INT,
    PRIMARY KEY (match_id, seq)
) STRICT, WITHOUT ROWID;

-- An action with its push and its pop. The last two columns are 0 unless they changed in between.
CREATE TABLE action_row (
    match_id INT, action_id INT, action INT, channel INT, player INT, family_id INT, unit_id INT, parent_action_id INT,
    push_seq INT, pushed_tick INT, push_reason INT, depth INT, command_id INT, target_id INT, x INT, y INT, type INT,
    amount INT, pop_seq INT, popped_tick INT, pop_reason INT, failed INT, succeeded INT, pop_command_id INT,
    pop_target_id INT,
    PRIMARY KEY (match_id, action_id)
) STRICT, WITHOUT ROWID;

-- Every other event of an action.
CREATE TABLE action_mark_row (
    match_id INT, seq INT, tick INT, action_id INT, event INT, reason INT, depth INT, command_id INT, target_id INT,
    x INT, y INT, type INT, amount INT,
    PRIMARY KEY (match_id, seq)
) STRICT, WITHOUT ROWID;

CREATE TABLE bot_node_row (
    match_id INT, player INT, graph INT, node INT, parent_node INT, position INT,
    PRIMARY KEY (match_id, player, graph, node, parent_node, position)
) STRICT, WITHOUT ROWID;

-- A decision is the path that its walk took, which many share, and the values that it saw, as padded text.
CREATE TABLE decision_row (
    match_id INT, decision_id INT, seq INT, tick INT, unit_id INT, path_id INT, packed BLOB,
    PRIMARY KEY (match_id, decision_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE path_row (
    match_id INT, path_id INT, player INT, graph INT, action_node INT, digest INT, runs INT,
    PRIMARY KEY (match_id, path_id)
) STRICT, WITHOUT ROWID;

-- `type` is 0 truth, 1 number, 2 name, 3 unit, 4 point, 5 group, 6 points. The bound follows the value in `packed`,
-- unless it is a constant.
CREATE TABLE path_step_row (
    match_id INT, path_id INT, step INT, node INT, depth INT, enters INT, kind INT, condition INT, passed INT,
    wrote INT, reason INT, type INT, value_at INT, value_width INT, bound_width INT, fixed_bound TEXT,
    PRIMARY KEY (match_id, path_id, step)
) STRICT, WITHOUT ROWID;
CREATE INDEX path_step_by_node ON path_step_row (match_id, node);

-- The public views. Each selects from one table where it can: SQLite copies a view that holds a join in full, for
-- every match, when it is the right side of a LEFT JOIN.

CREATE VIEW matches AS
SELECT match_id, uid, name, label,
    CASE WHEN end_reason IS NOT NULL THEN 'finished' WHEN paused THEN 'paused' ELSE 'running' END AS status,
    tick, seed, rules, rules_hash, map, winner, end_reason, parent_match_id, fork_tick, engine, created_at,
    hash, map_hash, clock, speed / 1000.0 AS speed, fog
FROM match_row WHERE hidden = 0;

CREATE VIEW players AS
SELECT p.match_id, p.player, p.name, p.bot, p.bot_hash
FROM player_row p WHERE (SELECT NOT hidden FROM match_row WHERE match_id = p.match_id);

CREATE VIEW inputs AS
SELECT i.match_id, i.input_id, i.tick, i.player, i.body, i.note, i.received_at, i.key
FROM input_row i WHERE (SELECT NOT hidden FROM match_row WHERE match_id = i.match_id);

CREATE VIEW units AS
SELECT u.match_id, u.unit_id,
    (SELECT text FROM name_row WHERE match_id = u.match_id AND code = u.type) AS type,
    u.player, nullif(u.family_id, 0) AS family_id, u.born_tick, u.died_tick
FROM unit_row u WHERE (SELECT NOT hidden FROM match_row WHERE match_id = u.match_id);

CREATE VIEW unit_events AS
SELECT e.match_id, e.seq, e.tick,
    (SELECT text FROM name_row WHERE match_id = e.match_id AND code = e.event) AS event,
    e.unit_id, nullif(e.other_id, 0) AS other_id,
    (SELECT text FROM name_row WHERE match_id = e.match_id AND code = e.resource) AS resource,
    nullif(e.amount, 0) AS amount,
    (SELECT text FROM name_row WHERE match_id = e.match_id AND code = e.detail) AS detail,
    (SELECT player FROM unit_row WHERE match_id = e.match_id AND unit_id = e.unit_id) AS player
FROM unit_event_row e WHERE (SELECT NOT hidden FROM match_row WHERE match_id = e.match_id);

CREATE VIEW commands AS
SELECT c.match_id, c.seq, c.tick, c.command_id, c.player,
    (SELECT text FROM name_row WHERE match_id = c.match_id AND code = c.action) AS action,
    (SELECT text FROM name_row WHERE match_id = c.match_id AND code = c.mode) AS mode,
    (SELECT text FROM name_row WHERE match_id = c.match_id AND code = c.type) AS type,
    nullif(c.target_id, 0) AS target_id, c.x / 1000.0 AS x, c.y / 1000.0 AS y, nullif(c.amount, 0) AS amount,
    nullif(c.input_id, 0) AS input_id, nullif(c.decision_id, 0) AS decision_id,
    (SELECT text FROM name_row WHERE match_id = c.match_id AND code = c.status) AS status,
    (SELECT text FROM name_row WHERE match_id = c.match_id AND code = c.reason) AS reason,
    nullif(c.family_id, 0) AS family_id, nullif(c.created_id, 0) AS created_id
FROM command_row c WHERE (SELECT NOT hidden FROM match_row WHERE match_id = c.match_id);

CREATE VIEW command_units AS
SELECT a.match_id, a.command_id, a.unit_id, CASE WHEN a.reason THEN 'refused' ELSE 'applied' END AS status,
    (SELECT text FROM name_row WHERE match_id = a.match_id AND code = a.reason) AS reason
FROM command_unit_row a WHERE (SELECT NOT hidden FROM match_row WHERE match_id = a.match_id);

CREATE VIEW blob_events AS
SELECT e.match_id, e.seq, e.tick,
    (SELECT text FROM name_row WHERE match_id = e.match_id AND code = e.event) AS event,
    e.blob_id, nullif(e.unit_id, 0) AS unit_id, nullif(e.command_id, 0) AS command_id,
    nullif(e.by_command_id, 0) AS by_command_id,
    (SELECT text FROM name_row WHERE match_id = e.match_id AND code = e.reason) AS reason,
    e.player
FROM blob_event_row e WHERE (SELECT NOT hidden FROM match_row WHERE match_id = e.match_id);

-- The columns that stay the same all through an action's life, with their names.
CREATE VIEW action_named AS
SELECT a.*,
    (SELECT text FROM name_row WHERE match_id = a.match_id AND code = a.action) AS action_name,
    CASE WHEN a.unit_id THEN 'unit' WHEN a.family_id THEN 'family' ELSE 'faction' END AS level,
    nullif(a.family_id, 0) AS family, nullif(a.unit_id, 0) AS unit,
    (SELECT text FROM name_row WHERE match_id = a.match_id AND code = a.channel) AS channel_name,
    nullif(a.parent_action_id, 0) AS parent
FROM action_row a WHERE (SELECT NOT hidden FROM match_row WHERE match_id = a.match_id);

CREATE VIEW action_spans AS
SELECT match_id, pushed_tick, CASE WHEN pop_seq THEN popped_tick END AS popped_tick, push_seq,
    nullif(pop_seq, 0) AS pop_seq,
    (SELECT text FROM name_row WHERE match_id = a.match_id AND code = a.push_reason) AS push_reason,
    (SELECT text FROM name_row WHERE match_id = a.match_id AND code = a.pop_reason) AS pop_reason,
    action_id, action_name AS action, level, player, family AS family_id, unit AS unit_id, channel_name AS channel,
    depth, parent AS parent_action_id, nullif(command_id, 0) AS command_id, nullif(target_id, 0) AS target_id,
    x / 1000.0 AS x, y / 1000.0 AS y,
    (SELECT text FROM name_row WHERE match_id = a.match_id AND code = a.type) AS type,
    nullif(amount, 0) AS amount, CASE WHEN pop_seq THEN failed END AS failed,
    CASE WHEN pop_seq THEN succeeded END AS succeeded
FROM action_named a WHERE push_seq > 0;

CREATE VIEW action_events AS
SELECT match_id, push_seq AS seq, pushed_tick AS tick, 'push' AS event,
    (SELECT text FROM name_row WHERE match_id = a.match_id AND code = a.push_reason) AS reason,
    action_id, action_name AS action, level, player, family AS family_id, unit AS unit_id, channel_name AS channel,
    depth, parent AS parent_action_id, nullif(command_id, 0) AS command_id, nullif(target_id, 0) AS target_id,
    x / 1000.0 AS x, y / 1000.0 AS y,
    (SELECT text FROM name_row WHERE match_id = a.match_id AND code = a.type) AS type,
    nullif(amount, 0) AS amount, NULL AS failed
FROM action_named a WHERE push_seq > 0
UNION ALL
SELECT match_id, pop_seq, popped_tick, 'pop',
    (SELECT text FROM name_row WHERE match_id = a.match_id AND code = a.pop_reason),
    action_id, action_name, level, player, family, unit, channel_name, depth, parent,
    coalesce(nullif(pop_command_id, 0), nullif(command_id, 0)), coalesce(nullif(pop_target_id, 0), nullif(target_id, 0)),
    x / 1000.0, y / 1000.0,
    (SELECT text FROM name_row WHERE match_id = a.match_id AND code = a.type),
    nullif(amount, 0), failed + 0
FROM action_named a WHERE pop_seq > 0
UNION ALL
SELECT k.match_id, k.seq, k.tick,
    '' || (SELECT text FROM name_row WHERE match_id = k.match_id AND code = k.event),
    (SELECT text FROM name_row WHERE match_id = k.match_id AND code = k.reason),
    k.action_id, a.action_name, a.level, a.player, a.family, a.unit, a.channel_name, k.depth, a.parent,
    nullif(k.command_id, 0), nullif(k.target_id, 0), k.x / 1000.0, k.y / 1000.0,
    (SELECT text FROM name_row WHERE match_id = k.match_id AND code = k.type),
    nullif(k.amount, 0), NULL
FROM action_mark_row k CROSS JOIN action_named a ON a.match_id = k.match_id AND a.action_id = k.action_id;

CREATE VIEW bot_nodes AS
SELECT n.match_id, n.player,
    (SELECT text FROM name_row WHERE match_id = n.match_id AND code = n.graph) AS graph,
    (SELECT text FROM name_row WHERE match_id = n.match_id AND code = n.node) AS node,
    (SELECT text FROM name_row WHERE match_id = n.match_id AND code = n.parent_node) AS parent_node,
    n.position
FROM bot_node_row n WHERE (SELECT NOT hidden FROM match_row WHERE match_id = n.match_id);

CREATE VIEW decisions AS
SELECT d.match_id, d.seq, d.tick, d.decision_id,
    (SELECT player FROM path_row WHERE match_id = d.match_id AND path_id = d.path_id) AS player,
    nullif(d.unit_id, 0) AS unit_id,
    (SELECT text FROM path_row p CROSS JOIN name_row n ON n.match_id = p.match_id AND n.code = p.graph
        WHERE p.match_id = d.match_id AND p.path_id = d.path_id) AS graph,
    (SELECT text FROM path_row p CROSS JOIN name_row n ON n.match_id = p.match_id AND n.code = p.action_node
        WHERE p.match_id = d.match_id AND p.path_id = d.path_id) AS action_node
FROM decision_row d WHERE (SELECT NOT hidden FROM match_row WHERE match_id = d.match_id);

-- A step with its value and bound cut out of the decision's packed text.
CREATE VIEW decision_step_texts AS
SELECT d.seq, d.tick, d.decision_id, d.unit_id, s.*,
    nullif(rtrim(CAST(substr(d.packed, s.value_at, s.value_width) AS TEXT)), '') AS value,
    nullif(coalesce(s.fixed_bound, rtrim(CAST(substr(d.packed, s.value_at + s.value_width, s.bound_width) AS TEXT))), '') AS bound
FROM decision_row d JOIN match_row m USING (match_id)
CROSS JOIN path_step_row s ON s.match_id = d.match_id AND s.path_id = d.path_id
WHERE m.hidden = 0;

CREATE VIEW decision_steps AS
SELECT s.match_id, s.seq, s.tick, s.decision_id, s.step,
    (SELECT text FROM name_row WHERE match_id = s.match_id AND code = s.node) AS node,
    (SELECT text FROM name_row WHERE match_id = s.match_id AND code = s.kind) AS kind,
    (SELECT text FROM name_row WHERE match_id = s.match_id AND code = s.condition) AS condition,
    s.passed,
    CASE WHEN s.type = 0 AND s.condition AND NOT s.value_width THEN s.passed
        WHEN s.type = 2 THEN (SELECT text FROM name_row WHERE match_id = s.match_id AND code = CAST(s.value AS INT))
        WHEN s.type < 4 THEN CAST(s.value AS NUMERIC)
        ELSE s.value END AS value,
    CASE
        WHEN s.type = 2 THEN (SELECT text FROM name_row WHERE match_id = s.match_id AND code = CAST(s.bound AS INT))
        WHEN s.type < 4 THEN CAST(s.bound AS NUMERIC)
        ELSE s.bound END AS bound,
    (SELECT text FROM name_row WHERE match_id = s.match_id AND code = s.wrote) AS wrote,
    (SELECT text FROM name_row WHERE match_id = s.match_id AND code = s.reason) AS reason,
    s.depth, s.enters, nullif(s.unit_id, 0) AS unit_id,
    (SELECT player FROM path_row WHERE match_id = s.match_id AND path_id = s.path_id) AS player,
    (SELECT text FROM path_row p JOIN name_row n ON n.match_id = p.match_id AND n.code = p.graph
        WHERE p.match_id = s.match_id AND p.path_id = s.path_id) AS graph
FROM decision_step_texts s;

-- How many decisions took each step of each path. A step stops its node if it fails and is no undoing.
CREATE VIEW path_step_runs AS
SELECT s.match_id, p.player, p.graph, s.node, s.enters, s.condition, s.reason, p.runs, NOT s.passed AND NOT s.wrote AS stops
FROM path_step_row s INDEXED BY path_step_by_node CROSS JOIN path_row p USING (match_id, path_id) WHERE p.runs > 0;

CREATE VIEW node_coverage AS
SELECT n.match_id, n.player,
    (SELECT text FROM name_row WHERE match_id = n.match_id AND code = n.graph) AS graph,
    (SELECT text FROM name_row WHERE match_id = n.match_id AND code = n.node) AS node,
    (SELECT coalesce(sum(runs), 0) FROM path_step_runs r
        WHERE (r.match_id, r.node, r.player, r.graph) = (n.match_id, n.node, n.player, n.graph) AND enters) AS reached,
    (SELECT coalesce(sum(runs * (enters - stops)), 0) FROM path_step_runs r
        WHERE (r.match_id, r.node, r.player, r.graph) = (n.match_id, n.node, n.player, n.graph)) AS passed,
    (SELECT (SELECT text FROM name_row WHERE match_id = r.match_id AND code = r.condition) FROM path_step_runs r
        WHERE (r.match_id, r.node, r.player, r.graph) = (n.match_id, n.node, n.player, n.graph) AND stops
        GROUP BY condition, reason ORDER BY sum(runs) DESC, condition, reason LIMIT 1) AS stopped_by,
    (SELECT (SELECT text FROM name_row WHERE match_id = r.match_id AND code = r.reason) FROM path_step_runs r
        WHERE (r.match_id, r.node, r.player, r.graph) = (n.match_id, n.node, n.player, n.graph) AND stops
        GROUP BY condition, reason ORDER BY sum(runs) DESC, condition, reason LIMIT 1) AS stop_reason,
    coalesce((SELECT sum(runs) FROM path_step_runs r
        WHERE (r.match_id, r.node, r.player, r.graph) = (n.match_id, n.node, n.player, n.graph) AND stops
        GROUP BY condition, reason ORDER BY sum(runs) DESC LIMIT 1), 0) AS stop_count
FROM bot_node_row n
WHERE (SELECT NOT hidden FROM match_row WHERE match_id = n.match_id) AND NOT EXISTS (
    SELECT 1 FROM bot_node_row e WHERE (e.match_id, e.player, e.graph, e.node) = (n.match_id, n.player, n.graph, n.node)
        AND (e.parent_node, e.position) < (n.parent_node, n.position));
