/* Deleting and compacting, on a full disk too. A limit on the size of files stands in for the end of the disk;
 * `make check-limits` fills a real one. */
#include "support/query.h"
#include "support/server.h"
#include "support/wholeness.h"

#include <sys/resource.h>
#include <sys/stat.h>

static int64_t size_of(const char *name) {
    struct stat status;
    ck_assert_int_eq(stat(scratch_path(name), &status), 0);
    return status.st_size;
}

static void play_duels(int count) {
    for (int seed = 1; seed <= count; seed++) cli_ok("run", "--ticks", "2500", "--seed", test_format("%d", seed));
}

TEST(delete_takes_all_of_its_matches_or_none) {
    for (int i = 0; i < 3; i++) cli_ok("run", "--ticks", "20", "--bots", i ? "idle,rush" : "idle,macro");
    cli_ok("fork", "1", "--tick", "10");
    assert_contains(expect_exit(cli("delete", "1", "9"), 1).err, "there is no match 9");
    expect_exit(cli("delete", "1", "x"), 2);
    ck_assert_int_eq(query_int("debrief.db", "SELECT count(*) FROM matches"), 4);
    ck_assert_str_eq(cli_ok("delete", "2", "1", "2"), "deleted 2 matches: 1, 2\n");
    assert_record_is_whole("debrief.db");
    cli_ok("verify", "--all");
    assert_json(json_of(cli_ok("delete", "3", "4", "--json")), "matches/1/id", "4");
    ck_assert_int_eq(query_int("debrief.db", "SELECT count(*) FROM document_row"), 0);
}

TEST(a_match_that_is_deleted_beside_the_service_leaves_it_too) {
    Server *server = server_start("debrief.db");
    expect(api(server, "POST /matches", "{}"), 201);
    expect(api(server, "POST /matches", "{'clock': 'realtime', 'speed': 20}"), 201);
    expect(api(server, "POST /matches/1/step", "{}"), 200);
    cli_ok("delete", "1", "2");
    expect_problem(api(server, "POST /matches/1/step", "{}"), 404, "not_found");
    expect_problem(api(server, "POST /matches/2/commands", "{'player': 1, 'action': 'wait'}"), 404, "not_found");
    expect_problem(api(server, "GET /matches/1", NULL), 404, "not_found");
    server_stop(server);
    assert_record_is_whole("debrief.db");
}

/* An export keeps no map of its pages, and so is written anew. */
TEST_EACH(compact_gives_back_the_space_of_deleted_matches, began_as_export, 2) {
    if (began_as_export) {
        cli_ok("run", "--ticks", "1", "--db", "first.db");
        cli_ok("export", "1", "-o", "debrief.db", "--db", "first.db");
    }
    play_duels(3);
    cli_ok("delete", "1", "2");
    int64_t before = size_of("debrief.db");
    Server *server = server_start("debrief.db");
    ck_assert_int_eq(int_at(json_of(cli_ok("compact", "--json")), "bytes_after"), size_of("debrief.db"));
    ck_assert_int_lt(size_of("debrief.db"), before - 100000);
    ck_assert_str_eq(query_rows("debrief.db", "PRAGMA freelist_count; PRAGMA auto_vacuum; PRAGMA integrity_check"),
                     "0\n2\nok");
    expect(api(server, "POST /matches/3/step", "{}"), 200);
    cli_ok("verify", "--all");
}

static void end_the_disk(const Server *server, int64_t bytes) {
    struct rlimit limit;
    ck_assert_int_eq(getrlimit(RLIMIT_FSIZE, &limit), 0);
    limit.rlim_cur = (rlim_t)bytes;
    ck_assert_int_eq(prlimit(server->process.id, RLIMIT_FSIZE, &limit, NULL), 0);
}

TEST(a_full_disk_shows_in_the_health_and_can_be_emptied) {
    play_duels(4);
    Server *server = server_start("debrief.db", "--quiet");
    expect(api(server, "PUT /maps/mine", "{'width': 8, 'height': 8}"), 201);
    end_the_disk(server, size_of("debrief.db"));
    Reply *reply;
    while ((reply = api(server, "POST /matches", "{}"))->status == 201) continue;
    expect_problem(reply, 507, "disk_full");
    assert_json(expect(call(server->client, .route = "GET /healthz"), 200), "status", "'disk_full'");
    assert_contains(call(server->client, .route = "GET /metrics")->body, "\ndebrief_disk_full 1\n");

    ck_assert_int_eq(api(server, "DELETE /maps/mine", NULL)->status, 200);
    for (int match = 1; match <= 4; match++)
        ck_assert_int_eq(api(server, "DELETE /matches/%d", NULL, match)->status, 200);
    ck_assert_int_eq(query_int("debrief.db", "SELECT count(*) FROM match_row WHERE hidden"), 0);
    assert_json(expect(call(server->client, .route = "GET /healthz"), 200), "status", "'ok'");
    expect(api(server, "POST /matches", "{}"), 201);
    assert_record_is_whole("debrief.db");
}
