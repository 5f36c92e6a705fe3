#include "support/follow.h"

TEST(the_scout_guide_can_be_followed) {
    follow_doc("docs/guide-scout.md", server_start("debrief.db"));
}

TEST(the_examples_of_maps_work) {
    follow_doc("docs/maps.md", NULL);
}

TEST(the_vocabulary_page_is_up_to_date) {
    ck_assert_msg(!strcmp(test_read("docs/vocabulary.md", NULL), cli_ok("show", "vocabulary", "--markdown")),
                  "docs/vocabulary.md is stale; run `make docs`");
}
