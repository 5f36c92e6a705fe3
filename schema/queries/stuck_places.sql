-- Where do units get stuck? Each action that failed as stuck or unreachable, at the place where its unit stood.
SELECT a.popped_tick AS tick, a.unit_id, a.player, a.action, a.pop_reason AS reason, u.x, u.y
FROM action_spans a CROSS JOIN unit_track(:match, a.unit_id) u ON u.tick = a.popped_tick
WHERE a.match_id = :match AND a.unit_id AND a.pop_reason IN ('stuck', 'unreachable')
ORDER BY a.pop_seq;
