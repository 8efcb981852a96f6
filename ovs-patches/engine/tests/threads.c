/* Several threads feed the same keys, and run timers, while another changes
 * the graph and exports its state.  This is built with ThreadSanitizer. */

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "state-rig.h"

#define N_THREADS 4
#define N_EACH 10000
#define N_EVENTS ((long) N_THREADS * N_EACH)
#define N_GRAPHS 200

static _Atomic(const struct weir_node *) source;
static _Atomic int64_t now;

/* Over all rows, of which each is one number. */
static atomic_long n_rows, total;

static bool
add_up(void *aux WEIR_UNUSED, const struct weir_result *result)
{
    long value = 0;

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
    struct weir_workspace *workspace = weir_workspace_create();

    for (int i = 0; i < N_EACH; i++) {
        char payload[] = "key,1";
        struct weir_datagram datagram = { .payload = payload, .size = 5 };

        now += i % 16 == 0;
        weir_source_run(source, &datagram, 1, now, workspace, add_up, NULL);
    }
    weir_workspace_destroy(workspace);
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
    rig_reset();
    puts("5 graphs gave exact results on 4 threads");
    return 0;
}
