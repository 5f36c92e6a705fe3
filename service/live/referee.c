#include "live/referee.h"

#include "live/live.h"
#include "play/intake.h"

bool referee_begin(Referee *referee, Pool *pool, int64_t match, Error *error) {
    Live *live = referee->live = live_enter(pool, match, error);
    if (!live) return false;
    bool ok = live_load(live, error);
    live->referee = referee;
    if (ok && referee->feed) referee->feed(referee->context, live->play);
    live_step_out(live);
    return ok;
}

void referee_end(Referee *referee) {
    if (referee->live) live_let_go(referee->live);
}

int32_t referee_awaited(const Live *live) {
    for (int32_t player = 1; player <= live->play->facts.players; player++)
        if (live_waits_for(live, player) && live->asked[player] <= play_tick(live->play)) return player;
    return 0;
}

/* A commit that has failed would have the match loaded again, without what was fed to it. */
static bool enter(Live *live, Error *error) {
    turnstile_enter(&live->turnstile);
    Committer *committer = live->pool->committer;
    Lane *lane = live->lanes.items[0];
    return !committer_has_failed(committer, lane) || committer_wait(committer, lane, lane->submitted, error);
}

bool referee_look(Referee *referee, Turn *turn, Error *error) {
    Live *live = referee->live;
    bool ok = enter(live, error), has_players = false;
    for (int32_t player = 1; ok && player <= live->play->facts.players; player++)
        has_players |= live_waits_for(live, player);
    if (ok) *turn = (Turn){play_tick(live->play), referee_awaited(live), game_is_over(live->play->game)};
    if (ok) turn->is_done = turn->is_over || turn->tick >= referee->last_tick || !has_players;
    live_step_out(live);
    return ok;
}

bool referee_forfeit(Referee *referee, int32_t player, cJSON *note, Error *error) {
    Live *live = referee->live;
    Text receipt = {0};
    cJSON *command = cJSON_CreateObject();
    cJSON_AddNumberToObject(command, "player", player);
    cJSON_AddStringToObject(command, "action", "resign");
    cJSON_AddItemToObject(command, "note", note);
    bool ok = enter(live, error) && (game_is_over(live->play->game) ||
                                     intake_accept(live->play, command, 0, &(Writer){.text = &receipt}, error));
    referee->seats &= ~(1U << player);
    live_announce(live);
    live_step_out(live);
    cJSON_Delete(command);
    text_free(&receipt);
    return ok;
}

bool referee_commit(Referee *referee, Error *error) {
    bool ok = enter(referee->live, error) && play_commit(referee->live->play, CUT_NEW_TICKS, error);
    live_step_out(referee->live);
    return ok;
}
