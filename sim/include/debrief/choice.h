/* A bot's node that stands alone, for someone else to choose: its `if`, its `pick` and its `do`. */
#pragma once

#include "debrief/question.h"

typedef struct Choice Choice;

/* For one player. It reads those three keys of the node, which may draw no random number. It may add names to the game,
 * which no state will hold; so make choices before other threads use the game's clones. NULL after a fault. */
Choice *choice_create(Game *game, Reader *reader, const cJSON *node, QuestionUse use);
void choice_destroy(Choice *choice);

/* Whether the node would succeed as the game stands: its conditions hold, its picks find something, and somebody would
 * take its order. If so it fills the command, which is then fit for game_tick. `command->units` is reused, and the
 * caller frees it in the end. It changes nothing in the match. */
bool choice_propose(const Choice *choice, Game *game, Asker asker, Command *command);
