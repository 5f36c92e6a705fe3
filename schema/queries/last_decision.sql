-- What was the bot thinking? Each step of every player's latest decision by a tick, with the values that it saw.
WITH latest AS MATERIALIZED (
    SELECT (SELECT decision_id FROM decisions d
        WHERE d.match_id = :match AND d.player = p.player AND d.unit_id IS NULL AND d.tick <= :tick
        ORDER BY decision_id DESC LIMIT 1) AS decision_id
    FROM players p WHERE p.match_id = :match AND p.bot_hash IS NOT NULL
)
SELECT s.player, s.tick, s.decision_id, s.step, s.node, s.kind, s.condition, s.passed, s.value, s.bound, s.reason
FROM latest CROSS JOIN decision_steps s ON s.match_id = :match AND s.decision_id = latest.decision_id
ORDER BY s.player, s.step;
