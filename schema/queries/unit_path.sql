-- Is it getting anywhere? Where a unit was every 20 ticks in the 400 up to a tick, and how far it had moved.
SELECT tick, x, y, round(sqrt(pow(x - lag(x) OVER earlier, 2) + pow(y - lag(y) OVER earlier, 2)), 2) AS moved,
    hp, activity, task, action
FROM unit_track(:match, :unit)
WHERE tick BETWEEN :tick - 400 AND :tick AND (:tick - tick) % 20 = 0
WINDOW earlier AS (ORDER BY tick);
