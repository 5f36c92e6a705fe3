-- Why did it never build a barracks? Each bot node that was tried and never passed, with the condition that most often
-- stopped it, and the nodes right under it that were therefore never reached.
SELECT c.player, c.graph, c.node, c.reached, c.stopped_by, c.stop_reason, c.stop_count,
    (SELECT group_concat(n.node, ', ') FROM bot_nodes n
        WHERE (n.match_id, n.player, n.graph, n.parent_node) = (:match, c.player, c.graph, c.node)) AS cuts_off
FROM node_coverage c
WHERE c.match_id = :match AND c.reached > 0 AND c.passed = 0
ORDER BY c.player, c.graph, c.node;
