/* Several threads feed the same keys, and run timers, while another changes
 * the graph and exports its state, or moves it.  This is built with
 * ThreadSanitizer. */

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "state-rig.h"

#define N_THREADS 4
#define N_EACH 10000
#define N_EVENTS ((long) N_THREADS * N_EACH)
#define N_GRAPHS 200
#define N_SWITCHES 2

static _Atomic(const struct weir_node *) source;
static _Atomic int64_t now;

/* Over all rows, of which each is one number. */
static atomic_long n_rows, total;
static atomic_long n_sent;

/* By their labels, from 1. */
static const struct weir_node *inboxes[N_SWITCHES + 1];

/* 'workspaces' has one for each further switch on a row's way. */
static bool
add_up(void *workspaces_, const struct weir_result *result)
{
    struct weir_workspace **workspaces = workspaces_;
    long value = 0;

    if (result->label) {
        struct weir_datagram datagram = {
            .payload = (char *) result->payload, .size = result->size,
        };

        weir_source_run(inboxes[result->label], &datagram, 1, now,
                        workspaces[0], add_up, workspaces + 1);
        return true;
    }
    for (size_t i = 0; i < result->size; i++) {
        if (weir_is_digit(result->payload[i])) {
            value = value * 10 + result->payload[i] - '0';
        } else if (result->payload[i] == '\n') {
            total += value;
            n_rows++;
            value = 0;
        }
    }
    return true;
}

static void *
feed(void *aux WEIR_UNUSED)
{
    struct weir_workspace *workspaces[] = {
        weir_workspace_create(), weir_workspace_create(),
        weir_workspace_create(),
    };

    for (int i = 0; i < N_EACH; i++) {
        char payload[] = "key,1";
        struct weir_datagram datagram = { .payload = payload, .size = 5 };

        now += i % 16 == 0;
        weir_source_run(source, &datagram, 1, now, workspaces[0], add_up,
                        workspaces + 1);
        n_sent++;
    }
    for (size_t i = 0; i <= N_SWITCHES; i++) {
        weir_workspace_destroy(workspaces[i]);
    }
    return NULL;
}

static const struct weir_node *
source_of(const struct weir_graph *graph)
{
    struct weir_operator_info info;

    weir_graph_describe(graph, 0, &info);
    return info.source;
}

static void
check(const char *definition, const char *column, long expected_total)
{
    struct weir_graph *graphs[N_GRAPHS];
    pthread_t threads[N_THREADS];
    FILE *scratch = tmpfile();

    rig_keep(definition, column);
    graphs[0] = rig.graph;
    source = source_of(rig.graph);
    now = rig.now;
    n_rows = total = 0;
    for (size_t i = 0; i < N_THREADS; i++) {
        RIG_REQUIRE(!pthread_create(&threads[i], NULL, feed, NULL));
    }
    for (size_t i = 1; i < N_GRAPHS; i++) {
        graphs[i] = weir_graph_apply(graphs[i - 1], "", &rig.error);
        source = source_of(graphs[i]);
        weir_graph_export(graphs[i], STATE, scratch, &rig.error);
    }
    for (size_t i = 0; i < N_THREADS; i++) {
        RIG_REQUIRE(!pthread_join(threads[i], NULL));
    }
    for (now += 5000; weir_source_deadline(source) <= now;) {
        weir_source_run(source, NULL, 0, now, rig.workspace, add_up, NULL);
    }

    RIG_REQUIRE(n_rows && total == expected_total && !fclose(scratch));
    for (size_t i = 1; i < N_GRAPHS; i++) {
        weir_graph_destroy(graphs[i]);
    }
}

static struct weir_graph *
make_switch(const char *move)
{
    char definition[1000];

    rig_print(definition, sizeof definition,
              "(window (input 9) (takes (row string long)) (group 0) "
              "(aggregates (sum 1)) (row-per-group) (move %s))\n"
              "add 7 (inbox (table 0))\n"
              "add 8 (receive (input 7) (patience 60000) (move %s))\n"
              "add 9 (lane (input 8) (tag 1) (fields string long))\n"
              "add 10 (send (input 2) (channel 8) (to 1) "
              "(lanes (lane (tag 1) (fields string long))))", move, move);
    rig.graph = NULL;
    rig_keep(definition, COLUMN(2, long));
    return rig.graph;
}

static bool
write_state(const struct weir_machine *machine, void *out)
{
    weir_machine_write(machine, out);
    return true;
}

/* Asks for a snapshot or the seal, until the operators are at rest. */
static char *
take_from(const struct weir_graph *graph, bool seal)
{
    const uint64_t ids[] = { STATE, 8 };
    enum weir_outcome outcome = WEIR_BUSY;
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);

    while (outcome == WEIR_BUSY) {
        outcome = (seal ? weir_graph_seal(graph, ids, 2, 2, out, &rig.error)
                   : weir_graph_snapshot(graph, STATE, write_state, out,
                                         &rig.error));
    }
    RIG_REQUIRE(outcome == WEIR_DONE && !fclose(out));
    return text;
}

static void
check_move(void)
{
    rig_reset();

    struct weir_graph *old = make_switch("leaving");
    pthread_t threads[N_THREADS];

    inboxes[1] = rig_describe(7).source;
    source = source_of(old);
    now = rig.now;
    n_rows = total = n_sent = 0;
    make_switch("arriving");
    for (size_t i = 0; i < N_THREADS; i++) {
        RIG_REQUIRE(!pthread_create(&threads[i], NULL, feed, NULL));
    }
    while (n_sent < N_EVENTS / 8) {
        sched_yield();
    }

    char *state = take_from(old, false);

    RIG_REQUIRE(rig_try_import(STATE, state));
    inboxes[2] = rig_describe(7).source;

    char *rest = take_from(old, true);

    RIG_REQUIRE(weir_graph_replay(rig.graph, rest, &rig.error));
    for (size_t i = 0; i < N_THREADS; i++) {
        RIG_REQUIRE(!pthread_join(threads[i], NULL));
    }
    while (weir_source_deadline(inboxes[2]) <= now) {
        weir_source_run(inboxes[2], NULL, 0, now, rig.workspace, add_up, NULL);
    }
    RIG_REQUIRE(total == N_EVENTS * (N_EVENTS + 1) / 2);
    weir_graph_destroy(old);
    free(state);
    free(rest);
}

int
main(void)
{
    /* Each running sum comes once, and each event is in one batch. */
    check(SUM_BY_KEY(""), COLUMN(2, long), N_EVENTS * (N_EVENTS + 1) / 2);
    check(SUM_BY_KEY("(keep time_batch 3)"), COLUMN(2, long), N_EVENTS);
    check(SUM_BY_KEY("(keep length_batch 8 (by 0))"), COLUMN(2, long),
          N_EVENTS);
    check(UNANSWERED(""), COLUMN(1, long), N_EVENTS);

    /* Each event meets its own running count, which has one step more. */
    check("(join (input 2 8) (takes (row string long) (row string long long)) "
          "(left (keep length 1) (key 0) (quiet)) (right (key 0)))\n"
          "add 7 " SUM_BY_KEY("") "\nadd 8 (select (input 7) (inserts))",
          COLUMN(4, long), N_EVENTS * (N_EVENTS + 1) / 2);
    check_move();
    rig_reset();
    puts("6 graphs gave exact results on 4 threads");
    return 0;
}
