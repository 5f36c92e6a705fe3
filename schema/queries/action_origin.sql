-- Who wanted this done? From the latest action that a unit had started by a tick, up through the unit's, the family's
-- and the faction's actions, to the command and the input or bot decision behind them.
WITH RECURSIVE chain AS (
    SELECT *, 0 AS height FROM action_events
    WHERE match_id = :match AND event = 'push' AND action_id = (
        SELECT action_id FROM action_spans
        WHERE match_id = :match AND unit_id = :unit AND pushed_tick <= :tick ORDER BY push_seq DESC LIMIT 1)
    UNION ALL
    SELECT parent.*, height + 1
    FROM chain JOIN action_events parent
        ON parent.match_id = :match AND parent.action_id = chain.parent_action_id AND parent.event = 'push'
)
SELECT chain.tick, chain.level, chain.action, chain.action_id, chain.reason, c.command_id, c.decision_id, c.input_id,
    (SELECT body FROM inputs WHERE match_id = :match AND input_id = c.input_id) AS input
FROM chain
LEFT JOIN commands c ON c.match_id = :match AND c.command_id = chain.command_id AND chain.parent_action_id IS NULL
ORDER BY height;
