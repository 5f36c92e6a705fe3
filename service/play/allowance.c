#include "play/allowance.h"

enum { MOST_WAITING = 50000, MOST_WAITING_UNITS = 1000000, MOST_STORED_MIB = 1024, BYTES_PER_ROW = 64 };

int32_t allowance_units(const Command *input) {
    enum { CELLS_PER_UNIT = 8 };
    return input->is_decision ? input->units.capacity / CELLS_PER_UNIT : input->units.count;
}

static bool check_waiting(const Play *play, int32_t seat, int32_t inputs, int64_t units, Error *error) {
    for (int32_t i = 0; i < play->inputs.inputs.count; i++) {
        const QueuedInput *input = &play->inputs.inputs.items[i];
        if (!input->tick || input->command.player != seat) continue;
        inputs++;
        units += allowance_units(&input->command);
    }
    if (inputs > MOST_WAITING)
        return error_set(
            error, ERROR_LIMIT,
            "this seat would have more than the limit of %d commands waiting for their ticks; send the rest later",
            MOST_WAITING);
    return units <= MOST_WAITING_UNITS ||
           error_set(error, ERROR_LIMIT,
                     "this seat's waiting commands would list more than the limit of %d units; send the rest later",
                     MOST_WAITING_UNITS);
}

/* The record is read only when a seat first gives a command, since nobody else needs the sum. */
static bool weigh_stored(Play *play, int32_t seat, Error *error) {
    Store *store = committer_store(play->committer);
    Db *db = store_read(store, error);
    if (!db) return false;
    play->stored_bytes[seat] =
        db_int(db,
               "SELECT total(?3 + length(CAST(body || received_at || ifnull(key, '') || ifnull(note, '') AS BLOB)))"
               " FROM input_row WHERE match_id = ?1 AND player = ?2",
               "lii", play->match, seat, BYTES_PER_ROW);
    return store_release(store, db, true, error);
}

bool allowance_check(Play *play, int32_t seat, int32_t inputs, int64_t units, Error *error) {
    if (!play->stored_bytes[seat] && !weigh_stored(play, seat, error)) return false;
    if (play->stored_bytes[seat] >= (int64_t)MOST_STORED_MIB << 20)
        return error_set(error, ERROR_LIMIT,
                         "this seat's commands and notes have reached the limit of %d MiB for one match",
                         MOST_STORED_MIB);
    return check_waiting(play, seat, inputs, units, error);
}

void allowance_spend(Play *play, int32_t seat, size_t text_bytes) {
    play->stored_bytes[seat] += BYTES_PER_ROW + (int64_t)text_bytes;
}
