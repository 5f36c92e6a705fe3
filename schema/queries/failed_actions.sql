-- Which actions fail, and why? Each kind of failure, with the tick and unit of its first case.
SELECT player, action, pop_reason AS reason, count(*) AS times, min(popped_tick) AS tick, unit_id
FROM action_spans
WHERE match_id = :match AND failed
GROUP BY player, action, pop_reason
ORDER BY times DESC, tick, action;
