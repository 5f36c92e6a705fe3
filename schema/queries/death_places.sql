-- Where do units die? Each death of a player's unit or building, at its place. The debugger draws them on the map.
SELECT tick, unit_id, player, detail AS reason, at_x AS x, at_y AS y
FROM unit_events
WHERE match_id = :match AND event = 'died' AND player > 0
ORDER BY seq;
