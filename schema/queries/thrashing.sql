-- Who keeps changing its mind? Units whose tasks were cut short within ten ticks, three times or more.
SELECT unit_id, player, action, pop_reason AS reason, count(*) AS times,
    min(pushed_tick) AS first_tick, max(popped_tick) AS last_tick
FROM action_spans
WHERE match_id = :match AND depth = 0 AND unit_id IS NOT NULL AND popped_tick - pushed_tick <= 10
    AND pop_reason IN ('replaced', 'cancelled', 'withdrawn', 'outranked')
GROUP BY unit_id, action, pop_reason HAVING times >= 3
ORDER BY times DESC, unit_id;
