-- Who died, to whom, and doing what? Each death of a player's unit or building, with the task that it ended.
WITH facts AS (
    SELECT unit_id, seq, tick, detail, other_id, NULL AS task FROM unit_events WHERE match_id = :match AND event = 'died'
    UNION ALL
    SELECT unit_id, NULL, NULL, NULL, NULL, action
    FROM action_spans CROSS JOIN units USING (match_id, unit_id)
    WHERE match_id = :match AND depth = 0 AND popped_tick = died_tick AND pop_reason = 'died'
), dead AS (
    SELECT unit_id, max(seq) AS seq, tick, detail, other_id, group_concat(task, ', ') AS tasks FROM facts GROUP BY unit_id
)
SELECT d.tick, d.unit_id, u.player, u.type, d.detail AS reason, d.other_id AS killer_id, killer.type AS killer_type,
    d.tasks AS was_doing
FROM dead d CROSS JOIN units u ON u.match_id = :match AND u.unit_id = d.unit_id
LEFT JOIN units killer ON killer.match_id = :match AND killer.unit_id = d.other_id
WHERE u.player > 0
ORDER BY d.seq;
