-- Who wanted this done? From the latest action that a unit had started by a tick, up through the unit's, the family's
-- and the faction's actions, to the command and the input or bot decision behind them.
WITH RECURSIVE chain (id, height) AS (
    SELECT (SELECT action_id FROM action_spans
        WHERE match_id = :match AND unit_id = :unit AND pushed_tick <= :tick ORDER BY push_seq DESC LIMIT 1), 0
    UNION ALL
    SELECT (SELECT parent_action_id FROM action_events WHERE match_id = :match AND action_id = id), height + 1
    FROM chain WHERE id IS NOT NULL
), pushes AS MATERIALIZED (
    SELECT * FROM chain CROSS JOIN action_events ON match_id = :match AND action_id = id AND event = 'push'
)
SELECT a.tick, a.level, a.action, a.action_id, a.reason, c.command_id, c.decision_id, c.input_id, i.body AS input
FROM pushes a
LEFT JOIN commands c ON c.match_id = :match AND c.command_id = a.command_id AND a.parent_action_id IS NULL
LEFT JOIN inputs i ON i.match_id = :match AND i.input_id = c.input_id
ORDER BY height;
