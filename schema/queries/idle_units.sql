-- Who stands idle, and since when? Each unit with nothing to do at a tick, and how its last task ended.
WITH latest AS (
    SELECT unit_id, max(seq), tick, action, reason FROM (
        SELECT unit_id, 0 AS seq, born_tick AS tick, NULL AS action, NULL AS reason FROM units WHERE match_id = :match
        UNION ALL
        SELECT unit_id, pop_seq, popped_tick, action, pop_reason FROM action_spans
        WHERE match_id = :match AND depth = 0 AND popped_tick <= :tick
    ) GROUP BY unit_id
)
SELECT u.unit_id, u.type, u.player, u.x, u.y, l.tick AS since_tick, l.action AS last_task, l.reason AS ended_by
FROM latest l CROSS JOIN units_at(:match, :tick) u USING (unit_id)
WHERE u.kind = 'unit' AND u.player > 0 AND u.activity = 'idle'
ORDER BY since_tick, u.unit_id;
