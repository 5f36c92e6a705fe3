/* Finds stacks that keep growing: an order that interrupts itself at each run of a bot, or an action that pushes
 * itself. */
#include "debrief/limits.h"
#include "explain/report_parts.h"

enum { COPIES_THAT_GROW = 4 };

typedef struct Pushed {
    int32_t id, tick, command;
    Name action;
} Pushed;

/* One channel of one unit, followed push by push. A pile is the copies of one action in it. */
typedef struct Stack {
    int32_t unit, player;
    Name channel;
    Pushed frames[LIMIT_STACK_DEPTH];
    Pushed pile_bottom, pile_top; /* of the tallest pile so far */
    int32_t pile_copies, pile_depth;
} Stack;

static void push(Stack *stack, int32_t depth, Pushed pushed) {
    int32_t copies = 0, bottom = depth;
    stack->frames[depth] = pushed;
    for (int32_t at = depth; at >= 0; at--) {
        if (stack->frames[at].action != pushed.action) continue;
        copies++;
        bottom = at;
    }
    if (copies <= stack->pile_copies) return;
    stack->pile_bottom = stack->frames[bottom];
    stack->pile_top = pushed;
    stack->pile_copies = copies;
    stack->pile_depth = depth + 1;
}

static void judge(Report *report, const Stack *stack) {
    if (stack->pile_copies < COPIES_THAT_GROW) return;
    Record *record = report->record;
    const Pushed *top = &stack->pile_top;
    Finding *finding = report_add(report, (Case){.kind = FINDING_GROWING_STACK,
                                                 .player = stack->player,
                                                 .cause = {record_unit_type(record, stack->unit), top->action},
                                                 .tick = top->tick,
                                                 .unit = stack->unit,
                                                 .action_id = top->id,
                                                 .command_id = top->command});
    if (!finding) return;
    finding->when = report_when_event(report, finding,
                                      (Sign){"action_events", WORD_PUSH, top->action, .depth = stack->pile_depth - 1});
    finding->text = phrase(
        record,
        "%s had %s on its stack %d times at once, the first since tick %d. The stack was %d deep, of at most %d. %s",
        report_subject(report, stack->player, 0, stack->unit), record_name(record, top->action), stack->pile_copies,
        stack->pile_bottom.tick, stack->pile_depth, LIMIT_STACK_DEPTH,
        top->command != stack->pile_bottom.command ? "New orders kept interrupting those before."
                                                   : "The rules kept pushing it above itself.");
}

void report_find_growing_stacks(Report *report) {
    Record *record = report->record;
    Query *row =
        db_query(record->db,
                 "SELECT unit_id, channel, player, depth, action_id, pushed_tick, command_id, action FROM action_row"
                 " WHERE match_id = ?1 AND push_seq AND depth BETWEEN 0 AND ?3 - 1 AND unit_id IN"
                 " (SELECT unit_id FROM action_row WHERE match_id = ?1 AND unit_id AND depth >= ?2 - 1)"
                 " ORDER BY unit_id, channel, push_seq",
                 "lii", record->match, COPIES_THAT_GROW, LIMIT_STACK_DEPTH);
    Stack stack = {0};
    while (db_next(record->db, row)) {
        if (query_int32(row, 0) != stack.unit || query_int32(row, 1) != stack.channel) {
            judge(report, &stack);
            stack = (Stack){.unit = query_int32(row, 0), .channel = query_int32(row, 1), .player = query_int32(row, 2)};
        }
        push(&stack, query_int32(row, 3),
             (Pushed){query_int32(row, 4), query_int32(row, 5), query_int32(row, 6), query_int32(row, 7)});
    }
    judge(report, &stack);
}
