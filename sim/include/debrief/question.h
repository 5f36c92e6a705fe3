/* Questions about a game as it stands, in the language of rules and bots. Asking changes nothing in the match. */
#pragma once

#include "debrief/game.h"
#include "debrief/json.h"
#include "debrief/tracer.h"

/* An expression. It may be asked of any game that shares the setup that it was compiled for, by any thread. */
typedef struct Question Question;

/* Whose eyes it is asked with. */
typedef struct Asker {
    int32_t player;
    const Unit *unit; /* `self`, whose top action `target` and the like read; may be NULL */
    bool fog;         /* whether the match's fog applies */
    int32_t it;       /* the id that `it` stands for, in a question that may use that */
} Asker;

typedef struct QuestionUse {
    ValueType type; /* what it must give, or VALUE_ANY. For a truth, the node may be a list, all of which must hold */
    int32_t player; /* who will ask it; -1 for anyone */
    bool has_unit;  /* whether it may speak of `self` */
    bool has_it;    /* and of `it`, outside a pick */
} QuestionUse;

/* NULL, with the fault in the reader, unless it compiles for at least one of those who will ask. */
Question *question_create(const Game *game, Reader *reader, const cJSON *node, QuestionUse use);
void question_destroy(Question *question);

ValueType question_type(const Question *question);

/* False if it reads a memory that this player's bot lacks, or needs a unit and has none. */
bool question_fits(const Question *question, Asker asker);

/* The highest id that it names outright, as in `unit(7)`; or 0. */
int32_t question_highest_unit(const Question *question);

/* The most that asking it once may take, in the measure of LIMIT_COMMAND_WORK. */
int32_t question_work(const Question *question, const Game *game);

/* Nothing, unless it fits. A list is a run of game_lists, which lasts until the game is next used. With a tracer, it
 * adds one check, which has the value and the parts. */
Value question_ask(const Question *question, Game *game, Asker asker, Tracer *tracer);
const Value *game_lists(const Game *game);

/* NULL if no living unit has this id. */
const Unit *game_unit(const Game *game, int32_t id);

/* Whether a unit has this type, kind or tag. */
bool game_unit_is(const Game *game, const Unit *unit, Name name);

/* Reads a string as a name of the rules: with 't' a type, kind or tag, with 'a' an action, with 'w' any. 0 for NULL and
 * after a fault. */
Name game_read_name(const Game *game, Reader *reader, const cJSON *node, char sort);

/* Has the ticks that follow fill a tracer. NULL ends that. */
void game_watch(Game *game, Tracer *tracer);
