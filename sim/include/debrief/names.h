/* One dictionary per match, from small integers to text.
 *
 * State and events hold a Name wherever they mean a type, an action, a reason or a condition.
 * The engine's own words are negative and the same in every match. Those of a match's documents
 * count up from 1 and are stored with it. 0 is no name. */
#pragma once

#include "debrief/memory.h"

typedef int32_t Name;

/* Codes from here on stand for the texts of decisions that came as inputs. No dictionary and no state holds one. */
enum { NAME_OUTSIDE = 1 << 30 };

/* X(constant, text, group, meaning). A word's code is its place here: only ever append. */
#define WORDS(X)                                                                                            \
    X(UNIT, "unit", "kind", "something that can move")                                                      \
    X(BUILDING, "building", "kind", "a building, or the site of one")                                       \
    X(RESOURCE, "resource", "kind", "a node that can be mined")                                             \
    X(BODY, "body", "channel", "walking, fighting and working")                                             \
    X(AUX, "aux", "channel", "abilities, alongside the body")                                               \
    X(WORK, "work", "channel", "training and research")                                                     \
    X(IDLE, "idle", "activity", "nothing to do")                                                            \
    X(REPLACE, "replace", "mode", "drop the orders owed, and do this")                                      \
    X(QUEUE, "queue", "mode", "do this after the orders owed")                                              \
    X(INTERRUPT, "interrupt", "mode", "do this now, then resume")                                           \
    X(CANCEL, "cancel", "command", "withdraw an earlier command or input")                                  \
    X(RESIGN, "resign", "command", "give up, and lose all units")                                           \
    X(WAIT, "wait", "command", "do nothing; carries a note")                                                \
    X(SPAWN, "spawn", "command", "stage a unit, building or node")                                          \
    X(DESTROY, "destroy", "command", "remove units")                                                        \
    X(APPLIED, "applied", "status", "taken by every unit addressed")                                        \
    X(PARTIAL, "partial", "status", "taken by some")                                                        \
    X(REFUSED, "refused", "status", "taken by none")                                                        \
    X(CREATED, "created", "blob event", "the blob was formed")                                              \
    X(JOINED, "joined", "blob event", "a unit came in")                                                     \
    X(LEFT, "left", "blob event", "a unit went out")                                                        \
    X(ORDER_ADDED, "order_added", "blob event", "an order was listed")                                      \
    X(ORDER_REMOVED, "order_removed", "blob event", "an order left the list")                               \
    X(QUEUED, "queued", "blob event", "a unit owes the order")                                              \
    X(PROCESSING, "processing", "blob event", "a unit's manager has the order")                             \
    X(COMPLETED, "completed", "blob event", "the order ended for a unit, well or badly")                    \
    X(DISSOLVED, "dissolved", "blob event", "the blob is gone")                                             \
    X(SCHEDULED, "scheduled", "action event", "a task entered the pending queue")                           \
    X(MERGED, "merged", "action event", "a task took over from its duplicate")                              \
    X(EXPIRED, "expired", "action event", "a task waited too long")                                         \
    X(DROPPED, "dropped", "action event", "a task left the queue without starting")                         \
    X(PUSH, "push", "action event", "an action went on the stack")                                          \
    X(SUSPEND, "suspend", "action event", "a task was interrupted")                                         \
    X(RESUME, "resume", "action event", "an interrupted task went on")                                      \
    X(POP, "pop", "action event", "an action ended")                                                        \
    X(PICKED, "picked", "action event", "an action chose a new target, point or type")                      \
    X(RETRIED, "retried", "action event", "an action outlived a failed child")                              \
    X(BORN, "born", "unit event", "detail is its type; other_id what made it")                              \
    X(ACTIVITY, "activity", "unit event", "detail is the new activity")                                     \
    X(DAMAGED, "damaged", "unit event", "other_id struck it for amount")                                    \
    X(DIED, "died", "unit event", "detail is the reason; other_id the killer")                              \
    X(MINED, "mined", "unit event", "it took a load from other_id")                                         \
    X(DEPOSITED, "deposited", "unit event", "it left a load at other_id")                                   \
    X(FETCHED, "fetched", "unit event", "it took a load from the depot other_id")                           \
    X(SUPPLIED, "supplied", "unit event", "it brought materials to the site other_id")                      \
    X(BUILT, "built", "unit event", "the site became a building, or the labour is done")                    \
    X(RESEARCHED, "researched", "unit event", "detail is the upgrade")                                      \
    X(CAST, "cast", "unit event", "detail, on other_id or itself, healed amount")                           \
    X(ATE, "ate", "unit event", "it had its share of the family's larder")                                  \
    X(STARVED, "starved", "unit event", "the larder had no share for it")                                   \
    X(CONDITION, "condition", "trace step", "a node checked a condition")                                   \
    X(PICK, "pick", "trace step", "a node wrote the focus or the memory")                                   \
    X(ACTION, "action", "trace step", "a node issued a command")                                            \
    X(ORDERED, "ordered", "reason", "a command asked for it")                                               \
    X(DEALT, "dealt", "reason", "a family or faction action handed it down")                                \
    X(DONE, "done", "reason", "the core step finished")                                                     \
    X(ARRIVED, "arrived", "reason", "the walk reached its goal, or the cluster there")                      \
    X(UNREACHABLE, "unreachable", "reason", "no route leads to the goal")                                   \
    X(STUCK, "stuck", "reason", "the walk made no progress")                                                \
    X(TARGET_GONE, "target_gone", "reason", "the target is dead, hidden or never was")                      \
    X(OUT_OF_REACH, "out_of_reach", "reason", "the step needs the unit nearer its target")                  \
    X(PARENT_ENDED, "parent_ended", "reason", "an action beneath it ended")                                 \
    X(REPLACED, "replaced", "reason", "a command in replace mode ended it")                                 \
    X(CANCELLED, "cancelled", "reason", "a cancel command ended it")                                        \
    X(WITHDRAWN, "withdrawn", "reason", "the action that dealt it no longer needs it")                      \
    X(TIMED_OUT, "timed_out", "reason", "the action ran for longer than its timeout")                       \
    X(OUTRANKED, "outranked", "reason", "a task of higher priority came first")                             \
    X(INTERRUPTED, "interrupted", "reason", "a command in interrupt mode came first")                       \
    X(QUEUE_FULL, "queue_full", "reason", "too many tasks are pending")                                     \
    X(STACK_FULL, "stack_full", "reason", "the stack would grow too deep")                                  \
    X(TOO_MANY_ORDERS, "too_many_orders", "reason", "the blob's list is full")                              \
    X(TOO_MANY_UNITS, "too_many_units", "reason", "the match has all the units it may")                     \
    X(PASSED, "passed", "reason", "no member owes the order any more")                                      \
    X(SPLIT, "split", "reason", "part of a blob was given a further order")                                 \
    X(FINISHED, "finished", "reason", "every member completed every order")                                 \
    X(EMPTY, "empty", "reason", "a blob lost its last member, or a pick found nothing")                     \
    X(UNIT_GONE, "unit_gone", "reason", "the unit addressed is dead")                                       \
    X(NO_UNITS, "no_units", "reason", "the command addresses nobody")                                       \
    X(UNFINISHED, "unfinished", "reason", "the unit addressed is still a site")                             \
    X(CANNOT, "cannot", "reason", "the unit or the type is not fit for this")                               \
    X(TOO_POOR, "too_poor", "reason", "the bank holds less than the cost")                                  \
    X(BLOCKED, "blocked", "reason", "something stands on that ground")                                      \
    X(NO_ROOM, "no_room", "reason", "the patch or depot is full")                                           \
    X(NO_MATERIALS, "no_materials", "reason", "the site, node or depot lacks what is needed")               \
    X(NOT_READY, "not_ready", "reason", "the ability is cooling down or used up")                           \
    X(NOTHING_TO_CANCEL, "nothing_to_cancel", "reason", "nothing of that command is left")                  \
    X(PLAYER_OUT, "player_out", "reason", "the player has resigned")                                        \
    X(DOES_NOT_FIT, "does_not_fit", "reason", "a kept input is wrong for the fork's rules")                 \
    X(KILLED, "killed", "reason", "its hit points ran out")                                                 \
    X(DESTROYED, "destroyed", "reason", "a destroy command removed it")                                     \
    X(DEPLETED, "depleted", "reason", "the node was mined out")                                             \
    X(RESIGNED, "resigned", "reason", "its player resigned")                                                \
    X(UNDONE, "undone", "reason", "the walk backed up past this write")                                     \
    X(VISIT_LIMIT, "visit_limit", "reason", "the walk visited too many nodes")                              \
    X(CONQUEST, "conquest", "end", "one player alone owns anything")                                        \
    X(ANNIHILATION, "annihilation", "end", "the last players fell in the same tick")                        \
    X(MAX_TICKS, "max_ticks", "end", "time ran out")                                                        \
    X(OUT_OF_IDS, "out_of_ids", "end", "the match was about to run out of ids")                             \
    X(NOT_OWN, "not_own", "reason", "a bot keeps memories on its own living units alone")                   \
    X(OVER_BUDGET, "over_budget", "reason", "the player's commands have asked too much of this tick")       \
    X(BOX, "box", "formation", "a block, about as deep as it is wide")                                      \
    X(LINE, "line", "formation", "a broad front")                                                           \
    X(KEEP, "keep", "formation", "the shape that they stand in")                                            \
    X(FIRED, "fired", "unit event", "detail is the weapon; other_id its target")                            \
    X(HIT, "hit", "unit event", "what it fired, with the weapon in detail, came down on other_id")          \
    X(MISSED, "missed", "unit event", "that came down on nobody")                                           \
    X(INVOKED, "invoked", "unit event", "detail, an ability or an action, took effect")                     \
    X(TRIGGERED, "triggered", "unit event", "detail, a trigger of its type or of a status, took effect")    \
    X(HEALED, "healed", "unit event", "other_id restored amount")                                           \
    X(CHANGED, "changed", "unit event", "other_id changed the stat in detail by amount")                    \
    X(PAID, "paid", "unit event", "its player paid amount of the resource, or gained it")                   \
    X(GAINED, "gained", "unit event", "other_id put the status in detail on it")                            \
    X(SHED, "shed", "unit event", "the status in detail ended")                                             \
    X(MORPHED, "morphed", "unit event", "detail is its new type")                                           \
    X(MOVED, "moved", "unit event", "other_id put it elsewhere")                                            \
    X(BOARDED, "boarded", "unit event", "it went inside other_id")                                          \
    X(ALIGHTED, "alighted", "unit event", "it came out of other_id")                                        \
    X(PROMPTED, "prompted", "unit event", "other_id gave it the task in detail, whose action id is amount") \
    X(FIZZLED, "fizzled", "unit event", "an effect came to nothing, for the reason in detail")              \
    X(REMOVED, "removed", "reason", "an effect removed it")                                                 \
    X(HOLDER_GONE, "holder_gone", "reason", "the unit that it was inside is gone")                          \
    X(DEFEATED, "defeated", "reason", "its player met the rules' condition for losing")                     \
    X(CHAIN_TOO_LONG, "chain_too_long", "reason", "triggers set one another off too many times in a tick")  \
    X(TOO_MANY_EFFECTS, "too_many_effects", "reason", "the tick has had all the effects that it may")       \
    X(OVERFLOW, "overflow", "reason", "an amount was beyond the limit, and was cut to it")                  \
    X(GIVEN, "given", "reason", "an effect gave it to another player, who has it under a new id")           \
    X(OBJECTIVE, "objective", "end", "a player met the rules' condition for winning")                       \
    X(SWITCH, "switch", "mode", "interrupt, in place of the interrupt that is running")

enum {
#define X(constant, text, group, meaning) WORD_INDEX_##constant,
    WORDS(X)
#undef X
        WORD_COUNT
};

enum {
#define X(constant, text, group, meaning) WORD_##constant = -1 - WORD_INDEX_##constant,
    WORDS(X)
#undef X
};

typedef struct WordSpec {
    const char *text, *group, *meaning;
} WordSpec;

extern const WordSpec word_specs[WORD_COUNT];

/* All zeros is a dictionary of the engine's words alone. */
typedef struct Names {
    VEC(const char *) texts; /* of code 1 onwards */
    Name *buckets;
    int32_t bucket_count;
    Arena arena;
} Names;

/* The code for `text`, which is added if it is new. A document that spells a word after OUT_OF_IDS gets a code of its
 * own for it, so that a new word of the engine changes no code of a document's names. */
Name names_intern(Names *names, const char *text);

/* Gives `text` the next code, whatever it is. For reading stored names back. */
Name names_append(Names *names, const char *text);

/* 0 if `text` has no code. */
Name names_find(const Names *names, const char *text);

/* NULL for 0 and for a code that is not in the dictionary. */
const char *names_text(const Names *names, Name name);

void names_free(Names *names);
