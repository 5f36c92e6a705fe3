-- When did the economy stall? What each player's workers brought home in every 1,200 ticks, and how many did so.
SELECT tick / 1200 * 1200 AS from_tick, player, resource, sum(amount) AS amount, count(DISTINCT unit_id) AS workers
FROM unit_events
WHERE match_id = :match AND event = 'deposited'
GROUP BY from_tick, player, resource
ORDER BY player, resource, from_tick;
