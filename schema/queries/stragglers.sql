-- Who is the group waiting for? At a tick, each unit that is still at an order which others in its blob have completed.
WITH orders AS MATERIALIZED (
    SELECT *, sum(status = 'completed') OVER (PARTITION BY blob_id, command_id) AS others_done
    FROM blobs_at(:match, :tick)
)
SELECT o.unit_id, o.blob_id, o.command_id, o.action, o.others_done, u.x, u.y, u.action AS doing,
    round(sqrt(pow(o.x - u.x, 2) + pow(o.y - u.y, 2)), 1) AS tiles_left
FROM orders o CROSS JOIN units_at(:match, :tick) u USING (unit_id)
WHERE o.status = 'processing' AND o.others_done > 0
ORDER BY o.blob_id, o.unit_id;
