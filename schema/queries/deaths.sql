-- Who died, to whom, and doing what? Each death of a player's unit or building, with the task that it ended.
WITH ended AS MATERIALIZED (
    SELECT unit_id, max(pop_seq), popped_tick, action FROM action_spans
    WHERE match_id = :match AND depth = 0 GROUP BY unit_id
)
SELECT d.tick, d.unit_id, d.player,
    (SELECT type FROM units WHERE match_id = :match AND unit_id = d.unit_id) AS type,
    d.detail AS reason, d.other_id AS killer_id,
    (SELECT type FROM units WHERE match_id = :match AND unit_id = d.other_id) AS killer_type,
    e.action AS was_doing
FROM unit_events d LEFT JOIN ended e ON e.unit_id = d.unit_id AND e.popped_tick = d.tick
WHERE d.match_id = :match AND d.event = 'died' AND d.player > 0
ORDER BY d.seq;
