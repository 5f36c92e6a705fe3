-- Which commands did nothing? Those that were refused in whole or in part, by reason, the most frequent first.
SELECT player, action, type, status, reason, count(*) AS times, min(tick) AS first_tick, max(tick) AS last_tick
FROM commands
WHERE match_id = :match AND status <> 'applied'
GROUP BY player, action, type, status, reason
ORDER BY times DESC, first_tick;
