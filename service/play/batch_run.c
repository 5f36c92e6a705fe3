#include "play/batch_run.h"

#include "store/bulk.h"

static bool play_to(Play *play, int32_t tick, const atomic_bool *stop, Error *error) {
    while (play_tick(play) < tick && !game_is_over(play->game)) {
        if (stop && *stop)
            return error_set(error, ERROR_STOPPING, "stopped at tick %d; the match was not kept", play_tick(play));
        play_advance(play);
        if (!recorder_is_full(&play->recorder)) continue;
        play_submit(play, CUT_NOTHING, false);
        if (committer_has_failed(play->committer, play->lane)) break;
    }
    return play_commit(play, CUT_WHOLE_CHUNK, error);
}

bool batch_finish(Play *play, int32_t tick, const atomic_bool *stop, Error *error) {
    Store *store = committer_store(play->committer);
    int64_t match = play->match;
    bool ok = play_to(play, tick, stop, error) && bulk_publish(store, match, error);
    play_free(play);
    Error left_to_sweep;
    if (!ok) bulk_delete(store, match, &left_to_sweep);
    return ok;
}

bool batch_resume(Committer *committer, int64_t match, int32_t tick, const Programs *programs, Error *error) {
    Store *store = committer_store(committer);
    Lane lane = {0};
    bool ok = !programs || programs->gather_inputs(programs, store, match, tick, error);
    Play *play = ok ? play_resume(committer, &lane, match, true, error) : NULL;
    Error left_to_sweep;
    if (!play) bulk_delete(store, match, &left_to_sweep);
    return play && batch_finish(play, tick, programs ? programs->stop : NULL, error);
}

bool batch_run_with(Committer *committer, const cJSON *setup, int32_t ticks, const Programs *programs, int64_t *match,
                    Warnings *warnings, Error *error) {
    Lane lane = {0};
    Play *play = play_create(committer, &lane, setup, true, error);
    if (!play) return false;
    *match = play->match;
    warnings_append(warnings, game_warnings(play->game));
    if (!programs_seats(programs, setup) || !play_commit(play, CUT_WHOLE_CHUNK, error))
        return batch_finish(play, ticks, programs->stop, error);
    play_free(play);
    return batch_resume(committer, *match, ticks, programs, error);
}

bool batch_run(Committer *committer, const cJSON *setup, int32_t ticks, const atomic_bool *stop, int64_t *match,
               Warnings *warnings, Error *error) {
    return batch_run_with(committer, setup, ticks, &(Programs){.stop = stop}, match, warnings, error);
}
