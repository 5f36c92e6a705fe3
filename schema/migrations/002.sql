-- Format 2: which engine, rules and bots played which ticks. It copies the inputs and the decisions, and rewrites no other
-- history. A column that is added to the history is NULL in the rows of format 1.

-- A run of ticks, up to the next span's. There is one wherever a column changes. NULL is not known: a fork of format 1
-- whose parent is gone cannot tell what played its past. `bots` and `bot_hashes` are JSON lists, with one item to a player.
CREATE TABLE span_row (
    match_id INT, from_tick INT, engine INT, rules_hash TEXT, seed INT, bots TEXT, bot_hashes TEXT,
    PRIMARY KEY (match_id, from_tick)
) STRICT, WITHOUT ROWID;

INSERT INTO span_row
WITH RECURSIVE line (match_id, ancestor, last_tick) AS (
    SELECT match_id, match_id, 2147483647 FROM match_row
    UNION
    SELECT line.match_id, parent.match_id, min(line.last_tick, m.fork_tick) FROM line
    JOIN match_row m ON m.match_id = line.ancestor AND m.fork_tick IS NOT NULL
    LEFT JOIN match_row parent ON parent.uid = m.parent_uid AND parent.hidden = 0),
span AS (
    SELECT line.match_id, coalesce(m.fork_tick + 1, 0) AS from_tick, min(line.last_tick), m.engine, m.rules_hash, m.seed,
        (SELECT json_group_array(bot) FROM (SELECT bot FROM player_row WHERE match_id = m.match_id ORDER BY player)
            WHERE m.match_id IS NOT NULL) AS bots,
        (SELECT json_group_array(bot_hash) FROM (SELECT bot_hash FROM player_row WHERE match_id = m.match_id ORDER BY player)
            WHERE m.match_id IS NOT NULL) AS bot_hashes
    FROM line LEFT JOIN match_row m ON m.match_id = line.ancestor
    WHERE coalesce(m.fork_tick + 1, 0) <= line.last_tick GROUP BY 1, 2)
SELECT match_id, from_tick, engine, rules_hash, seed, nullif(bots, '[]'), nullif(bot_hashes, '[]')
FROM (SELECT *, engine || rules_hash || bot_hashes AS players, lag(engine || rules_hash || bot_hashes)
    OVER (PARTITION BY match_id ORDER BY from_tick) AS earlier FROM span)
WHERE NOT from_tick OR players IS NOT earlier;

CREATE INDEX hidden_matches ON match_row (match_id) WHERE hidden;

-- Every document that a match needs, for its past too. A document comes with its first row here, and goes with its last.
CREATE TABLE match_document_row (
    match_id INT, hash TEXT,
    PRIMARY KEY (match_id, hash) ON CONFLICT IGNORE
) STRICT, WITHOUT ROWID;
CREATE INDEX match_by_document ON match_document_row (hash);

INSERT INTO match_document_row
SELECT match_id, setup_hash FROM match_row UNION SELECT match_id, map_hash FROM match_row
UNION SELECT match_id, rules_hash FROM span_row WHERE rules_hash IS NOT NULL
UNION SELECT match_id, value FROM span_row, json_each(bot_hashes) WHERE value IS NOT NULL;

-- A bot's time in a seat, from `bot_tick` until another bot takes it. Nodes and paths belong to one. Format 1 kept the
-- graphs of a seat's last bot alone, so there that one has all the ticks.
CREATE TABLE tenure_row (
    match_id INT, player INT, bot_tick INT, bot TEXT, bot_hash TEXT,
    PRIMARY KEY (match_id, player, bot_tick)
) STRICT, WITHOUT ROWID;

INSERT INTO tenure_row SELECT match_id, player, 0, bot, bot_hash FROM player_row p
WHERE bot_hash IS NOT NULL OR EXISTS (SELECT 1 FROM bot_node_row WHERE match_id = p.match_id AND player = p.player);

DROP VIEW bot_nodes;
DROP VIEW node_coverage;
DROP VIEW path_step_runs;
DROP VIEW unit_events;
DROP VIEW action_spans;
DROP VIEW commands;
DROP VIEW players;

-- A program's edges come with its decisions, each in its `seen_tick`.
CREATE TABLE node_row (
    match_id INT, player INT, bot_tick INT, graph INT, node INT, parent_node INT, position INT, seen_tick INT NOT NULL DEFAULT 0,
    PRIMARY KEY (match_id, player, bot_tick, graph, node, parent_node, position)
) STRICT, WITHOUT ROWID;

INSERT INTO node_row SELECT match_id, player, 0, graph, node, parent_node, position, 0 FROM bot_node_row;
DROP TABLE bot_node_row;

-- Inputs and decisions keep their rows, and gain a rowid. They can be megabytes long, and a search in a table without one
-- reads the whole of each row that it passes.
CREATE TABLE old_input_row AS SELECT * FROM input_row;
DROP TABLE input_row;
CREATE TABLE input_row (
    match_id INT NOT NULL, input_id INT NOT NULL, tick INT NOT NULL, player INT NOT NULL, key TEXT, body TEXT NOT NULL,
    note TEXT, received_at TEXT NOT NULL,
    PRIMARY KEY (match_id, input_id)
) STRICT;
CREATE UNIQUE INDEX input_by_key ON input_row (match_id, player, key) WHERE key IS NOT NULL;
REPLACE INTO input_row SELECT * FROM old_input_row;
DROP TABLE old_input_row;

CREATE TABLE old_decision_row AS SELECT * FROM decision_row;
DROP TABLE decision_row;
CREATE TABLE decision_row (
    match_id INT NOT NULL, decision_id INT NOT NULL, seq INT, tick INT, unit_id INT, path_id INT, packed BLOB,
    PRIMARY KEY (match_id, decision_id)
) STRICT;
REPLACE INTO decision_row SELECT * FROM old_decision_row;
DROP TABLE old_decision_row;

-- How often in a row the service has died while the match ran: see service/live/deaths.c.
ALTER TABLE match_row ADD COLUMN deaths INT NOT NULL DEFAULT 0;
ALTER TABLE player_row ADD COLUMN team INT;
ALTER TABLE path_row ADD COLUMN bot_tick INT NOT NULL DEFAULT 0;
ALTER TABLE action_row ADD COLUMN reflex INT;
ALTER TABLE command_row ADD COLUMN formation INT;
ALTER TABLE unit_event_row ADD COLUMN at_x INT;
ALTER TABLE unit_event_row ADD COLUMN at_y INT;

-- An occasion is one running of a list of effects. An event may begin one, and may come from one or else from an action.
ALTER TABLE unit_event_row ADD COLUMN occasion INT;
ALTER TABLE unit_event_row ADD COLUMN cause INT;
ALTER TABLE unit_event_row ADD COLUMN action_id INT;
CREATE UNIQUE INDEX unit_event_by_occasion ON unit_event_row (match_id, occasion) WHERE occasion IS NOT NULL;

-- The public views

CREATE VIEW players AS
SELECT p.match_id, p.player, p.name, p.bot, p.bot_hash, p.team,
    (SELECT EXISTS (SELECT 1 FROM player_row w WHERE (w.match_id, w.player) = (p.match_id, m.winner)
            AND (w.player = p.player OR w.team = p.team))
        FROM match_row m WHERE m.match_id = p.match_id AND m.end_reason IS NOT NULL) AS won
FROM player_row p WHERE (SELECT NOT hidden FROM match_row WHERE match_id = p.match_id);

CREATE VIEW match_spans AS
SELECT s.match_id, s.from_tick, s.engine, s.rules_hash, s.bots, s.bot_hashes, s.seed
FROM span_row s WHERE (SELECT NOT hidden FROM match_row WHERE match_id = s.match_id);

CREATE VIEW seat_bots AS
SELECT t.match_id, t.player, t.bot_tick, t.bot, t.bot_hash
FROM tenure_row t WHERE (SELECT NOT hidden FROM match_row WHERE match_id = t.match_id);

CREATE VIEW unit_events AS
SELECT e.match_id, e.seq, e.tick,
    (SELECT text FROM name_row WHERE match_id = e.match_id AND code = e.event) AS event,
    e.unit_id, nullif(e.other_id, 0) AS other_id,
    (SELECT text FROM name_row WHERE match_id = e.match_id AND code = e.resource) AS resource,
    nullif(e.amount, 0) AS amount,
    (SELECT text FROM name_row WHERE match_id = e.match_id AND code = e.detail) AS detail,
    (SELECT player FROM unit_row WHERE match_id = e.match_id AND unit_id = e.unit_id) AS player,
    e.at_x / 1000.0 AS at_x, e.at_y / 1000.0 AS at_y
FROM unit_event_row e WHERE (SELECT NOT hidden FROM match_row WHERE match_id = e.match_id);

-- A row's action is that of the first occasion in its line, which is followed for 100 at most.
CREATE VIEW effects AS
SELECT e.match_id, e.seq, e.tick,
    (SELECT text FROM name_row WHERE match_id = e.match_id AND code = e.event) AS event,
    e.unit_id, nullif(e.other_id, 0) AS other_id,
    (SELECT text FROM name_row WHERE match_id = e.match_id AND code = e.resource) AS resource,
    nullif(e.amount, 0) AS amount,
    (SELECT text FROM name_row WHERE match_id = e.match_id AND code = e.detail) AS detail,
    (SELECT player FROM unit_row WHERE match_id = e.match_id AND unit_id = e.unit_id) AS player,
    e.at_x / 1000.0 AS at_x, e.at_y / 1000.0 AS at_y, e.occasion AS occasion_id, e.cause AS cause_id,
    (SELECT (SELECT text FROM name_row WHERE match_id = c.match_id AND code = c.event) FROM unit_event_row c
        WHERE c.match_id = e.match_id AND c.occasion = e.cause) AS cause_event,
    (SELECT (SELECT text FROM name_row WHERE match_id = c.match_id AND code = c.detail) FROM unit_event_row c
        WHERE c.match_id = e.match_id AND c.occasion = e.cause) AS cause_detail,
    coalesce(e.action_id, (WITH RECURSIVE line (cause, action_id) AS (
        SELECT e.cause, NULL
        UNION ALL
        SELECT c.cause, c.action_id FROM line CROSS JOIN unit_event_row c
        WHERE c.match_id = e.match_id AND c.occasion = line.cause LIMIT 101)
        SELECT max(action_id) FROM line)) AS action_id
FROM unit_event_row e WHERE (SELECT NOT hidden FROM match_row WHERE match_id = e.match_id)
    AND (coalesce(e.occasion, e.cause, e.action_id) IS NOT NULL
        OR (SELECT text FROM name_row WHERE match_id = e.match_id AND code = e.event) IN ('gained', 'shed', 'fizzled'));

CREATE VIEW commands AS
SELECT c.match_id, c.seq, c.tick, c.command_id, c.player,
    (SELECT text FROM name_row WHERE match_id = c.match_id AND code = c.action) AS action,
    (SELECT text FROM name_row WHERE match_id = c.match_id AND code = c.mode) AS mode,
    (SELECT text FROM name_row WHERE match_id = c.match_id AND code = c.type) AS type,
    nullif(c.target_id, 0) AS target_id, c.x / 1000.0 AS x, c.y / 1000.0 AS y, nullif(c.amount, 0) AS amount,
    nullif(c.input_id, 0) AS input_id, nullif(c.decision_id, 0) AS decision_id,
    (SELECT text FROM name_row WHERE match_id = c.match_id AND code = c.status) AS status,
    (SELECT text FROM name_row WHERE match_id = c.match_id AND code = c.reason) AS reason,
    nullif(c.family_id, 0) AS family_id, nullif(c.created_id, 0) AS created_id,
    (SELECT text FROM name_row WHERE match_id = c.match_id AND code = c.formation) AS formation
FROM command_row c WHERE (SELECT NOT hidden FROM match_row WHERE match_id = c.match_id);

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
    CASE WHEN pop_seq THEN succeeded END AS succeeded,
    (SELECT text FROM name_row WHERE match_id = a.match_id AND code = a.reflex) AS reflex
FROM action_named a WHERE push_seq > 0;

CREATE VIEW all_bot_nodes AS
SELECT n.match_id, n.player, n.bot_tick,
    (SELECT text FROM name_row WHERE match_id = n.match_id AND code = n.graph) AS graph,
    (SELECT text FROM name_row WHERE match_id = n.match_id AND code = n.node) AS node,
    (SELECT text FROM name_row WHERE match_id = n.match_id AND code = n.parent_node) AS parent_node,
    n.position
FROM node_row n WHERE (SELECT NOT hidden FROM match_row WHERE match_id = n.match_id);

CREATE VIEW bot_nodes AS
SELECT match_id, player, graph, node, parent_node, position FROM all_bot_nodes n
WHERE bot_tick = (SELECT max(bot_tick) FROM tenure_row WHERE match_id = n.match_id AND player = n.player);

-- How many decisions took each step of each path. A step stops its node if it fails and is no undoing, unless the visit
-- goes on after it, as a program's may.
CREATE VIEW path_step_runs AS
SELECT s.match_id, p.player, p.graph, s.node, s.enters, s.condition, s.reason, p.runs,
    CASE WHEN s.passed OR s.wrote THEN 0 ELSE NOT EXISTS (
        SELECT 1 FROM path_step_row n WHERE (n.match_id, n.path_id, n.step) = (s.match_id, s.path_id, s.step + 1)
            AND (n.depth > s.depth OR n.depth = s.depth AND NOT n.enters AND (n.passed OR NOT n.wrote))) END AS stops,
    p.bot_tick
FROM path_step_row s INDEXED BY path_step_by_node CROSS JOIN path_row p USING (match_id, path_id) WHERE p.runs > 0;

CREATE VIEW all_node_coverage AS
SELECT n.match_id, n.player, n.bot_tick,
    (SELECT text FROM name_row WHERE match_id = n.match_id AND code = n.graph) AS graph,
    (SELECT text FROM name_row WHERE match_id = n.match_id AND code = n.node) AS node,
    (SELECT coalesce(sum(runs), 0) FROM path_step_runs r
        WHERE (r.match_id, r.node, r.player, r.bot_tick, r.graph) = (n.match_id, n.node, n.player, n.bot_tick, n.graph) AND enters) AS reached,
    (SELECT coalesce(sum(runs * (enters - stops)), 0) FROM path_step_runs r
        WHERE (r.match_id, r.node, r.player, r.bot_tick, r.graph) = (n.match_id, n.node, n.player, n.bot_tick, n.graph)) AS passed,
    (SELECT (SELECT text FROM name_row WHERE match_id = r.match_id AND code = r.condition) FROM path_step_runs r
        WHERE (r.match_id, r.node, r.player, r.bot_tick, r.graph) = (n.match_id, n.node, n.player, n.bot_tick, n.graph) AND stops
        GROUP BY condition, reason ORDER BY sum(runs) DESC, condition, reason LIMIT 1) AS stopped_by,
    (SELECT (SELECT text FROM name_row WHERE match_id = r.match_id AND code = r.reason) FROM path_step_runs r
        WHERE (r.match_id, r.node, r.player, r.bot_tick, r.graph) = (n.match_id, n.node, n.player, n.bot_tick, n.graph) AND stops
        GROUP BY condition, reason ORDER BY sum(runs) DESC, condition, reason LIMIT 1) AS stop_reason,
    coalesce((SELECT sum(runs) FROM path_step_runs r
        WHERE (r.match_id, r.node, r.player, r.bot_tick, r.graph) = (n.match_id, n.node, n.player, n.bot_tick, n.graph) AND stops
        GROUP BY condition, reason ORDER BY sum(runs) DESC LIMIT 1), 0) AS stop_count
FROM node_row n
WHERE (SELECT NOT hidden FROM match_row WHERE match_id = n.match_id) AND NOT EXISTS (
    SELECT 1 FROM node_row e
    WHERE (e.match_id, e.player, e.bot_tick, e.graph, e.node) = (n.match_id, n.player, n.bot_tick, n.graph, n.node)
        AND (e.parent_node, e.position) < (n.parent_node, n.position));

CREATE VIEW node_coverage AS
SELECT match_id, player, graph, node, reached, passed, stopped_by, stop_reason, stop_count FROM all_node_coverage c
WHERE bot_tick = (SELECT max(bot_tick) FROM tenure_row WHERE match_id = c.match_id AND player = c.player);
