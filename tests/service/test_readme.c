#include "support/follow.h"

TEST(the_readme_can_be_followed) {
    follow_doc("README.md", server_start("debrief.db", "--demo"));
}
