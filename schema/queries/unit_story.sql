-- What led up to this? The last 40 things that a unit did, was told or suffered by a tick, oldest first.
SELECT tick, kind, event, what, reason, other_id FROM (
    SELECT seq, tick, 'action' AS kind, event, action AS what, reason, target_id AS other_id
    FROM action_events WHERE match_id = :match AND unit_id = :unit AND tick <= :tick
    UNION ALL
    SELECT seq, tick, 'unit', event, coalesce(detail, amount || ' ' || resource, amount), NULL, other_id
    FROM unit_events WHERE match_id = :match AND unit_id = :unit AND tick <= :tick AND event <> 'activity'
    UNION ALL
    SELECT c.seq, c.tick, 'command', u.status, c.action, u.reason, c.target_id
    FROM command_units u JOIN commands c USING (match_id, command_id)
    WHERE match_id = :match AND u.unit_id = :unit AND c.tick <= :tick
    ORDER BY seq DESC LIMIT 40
) ORDER BY seq;
