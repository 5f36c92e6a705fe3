#include "support/follow.h"

TEST(the_bot_guide_works_as_written) {
    follow_doc("docs/guide-bot.md", NULL);
}
