/* The two sides of a match `m`, for SQL. A side is a team, or a player who has none. */
#pragma once

/* Joins the lowest-numbered player of each, as `a` and `b`. Player 1 is on the first. */
#define JOIN_SIDES                                                                        \
    " JOIN player_row a ON a.match_id = m.match_id AND a.player = 1"                      \
    " JOIN player_row b ON b.match_id = m.match_id AND b.player = iif(a.team IS NULL, 2," \
    " (SELECT min(player) FROM player_row WHERE match_id = m.match_id AND team IS NOT a.team))"

#define HAS_NO_THIRD_SIDE                                                                                    \
    "NOT EXISTS (SELECT 1 FROM player_row WHERE match_id = m.match_id AND player > 1 AND player != b.player" \
    " AND (team IS NULL OR team IS NOT a.team AND team IS NOT b.team))"

/* 1, 2, or NULL in a draw. */
#define WINNING_SIDE "min(winner, 2)"
