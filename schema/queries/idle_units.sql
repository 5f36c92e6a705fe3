-- Who stands idle, and since when? Each unit with nothing to do at a tick, and how its last task ended.
WITH ended AS MATERIALIZED (
    SELECT unit_id, max(pop_seq), popped_tick, action, pop_reason FROM action_spans
    WHERE match_id = :match AND depth = 0 AND popped_tick <= :tick GROUP BY unit_id
)
SELECT u.unit_id, u.type, u.player, u.x, u.y, coalesce(e.popped_tick, born.born_tick) AS since_tick,
    e.action AS last_task, e.pop_reason AS ended_by
FROM units_at(:match, :tick) u
CROSS JOIN units born USING (match_id, unit_id)
LEFT JOIN ended e USING (unit_id)
WHERE u.kind = 'unit' AND u.player > 0 AND u.activity = 'idle'
ORDER BY since_tick, u.unit_id;
