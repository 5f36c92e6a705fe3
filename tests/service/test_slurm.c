/* The Slurm script's own work, with an sbatch that runs each job at once. `make check-slurm` has the real one. */
#include "support/process.h"
#include "support/query.h"

static void install_script(void) {
    scratch_write("submit", test_read("tools/slurm-tournament.sh", NULL));
    scratch_write("sbatch",
                  "#!/bin/sh\n"
                  "[ -z \"$REJECT\" ] || exit 1\n"
                  "tasks=1\n"
                  "while [ \"$1\" != ./submit ]; do case $1 in --array=*) tasks=${1##*-} ;; esac; shift; done\n"
                  "for i in $(seq $tasks); do SLURM_ARRAY_TASK_ID=$i \"$@\" >> log 2>&1 9>&- || exit; done\n"
                  "echo 7\n");
    expect_exit(shell("chmod +x submit sbatch && mkdir node"), 0);
}

static Outcome submit(const char *variables, int shards) {
    return shell("%s PATH=.:$PATH TMPDIR=$PWD/node ./submit shared %d --bots idle,rush --seeds 1-2 --ticks 50",
                 variables, shards);
}

TEST(work_is_done_on_the_node_and_kept_in_the_shared_folder) {
    install_script();
    for (int i = 0; i < 2; i++) expect_exit(submit("", 2), 0);
    assert_contains(test_read(scratch_path("log"), NULL), "played 0 of 2; 2 were there already");
    ck_assert_str_eq(shell("ls node; cd shared; ls *.db*").out, "merged.db\nshard-1.db\nshard-2.db\n");
    ck_assert_str_eq(query_rows("shared/shard-1.db", "PRAGMA journal_mode"), "delete");
    ck_assert_int_eq(query_int("shared/merged.db", "SELECT count(*) FROM matches"), 4);
    assert_contains(test_read(scratch_path("shared/standings.txt"), NULL), "rush");
}

TEST(a_program_plays_on_the_node) {
    install_script();
    expect_exit(shell("PATH=.:$PATH TMPDIR=$PWD/node ./submit shared 2 --bots 'idle,mine=exec:exit 4' --seeds 1"), 0);
    ck_assert_str_eq(
        query_rows("shared/merged.db", "SELECT DISTINCT json_extract(note, '$.forfeit'), count(*) FROM inputs"),
        "it exited with status 4|2");
    ck_assert_str_eq(shell("ls node").out, "");
}

TEST(only_a_submission_that_slurm_took_claims_the_folder) {
    install_script();
    expect_exit(submit("REJECT=yes", 3), 1);
    expect_exit(submit("", 1), 0);
    assert_contains(expect_exit(submit("", 3), 1).err, "other flags");
}
