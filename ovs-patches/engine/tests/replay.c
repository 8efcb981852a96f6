/* Runs operators on a few switches and a controlled clock, for tests in other
 * languages.  Links take no time.
 *
 * Each line of input is a command, whose output ends with a line ".":
 *
 *     reset                forgets all operators
 *     label N LABEL        leads a label to switch N
 *     change N CHANGES     takes changes, with a tab for each newline
 *     time MILLISECONDS    moves the clock, and fires what is due
 *     send N PAYLOAD       gives a datagram to the first source
 *     reload N             exports all state, and imports it again
 *     copy N TO ID         copies a snapshot from switch N to another
 *     journal N TO ID...   does the same with a page of the journal
 *     seal N TO ID...      hands the operators over
 */

#include <stdio.h>
#include <stdlib.h>

#include "rig.h"

#define N_SWITCHES 4
#define MAX_IDS 256
#define MAX_ON_LINKS 4096

static struct weir_graph *graphs[N_SWITCHES];
static uint64_t labels[N_SWITCHES];
static size_t current;

static struct rig_result on_links[MAX_ON_LINKS];
static size_t n_on_links;

static void
use_switch(size_t number)
{
    RIG_REQUIRE(number < N_SWITCHES);
    graphs[current] = rig.graph;
    current = number;
    rig.graph = graphs[current];
}

static void
take_results(void)
{
    for (size_t i = 0; i < rig.n_results; i++) {
        if (rig.results[i].label) {
            RIG_REQUIRE(n_on_links < MAX_ON_LINKS);
            on_links[n_on_links++] = rig.results[i];
            rig.results[i].payload = NULL;
        } else {
            fputs(rig.results[i].payload, stdout);
        }
    }
}

static void
carry_rows(void)
{
    for (size_t i = 0; i < n_on_links; i++) {
        size_t to = 0;

        while (to < N_SWITCHES && labels[to] != on_links[i].label) {
            to++;
        }
        use_switch(to);
        rig_receive(on_links[i].payload, on_links[i].size);
        free(on_links[i].payload);
        take_results();
    }
    n_on_links = 0;
}

/* Each turn goes to the switch whose work is due first. */
static void
wait_until(int64_t time)
{
    for (;;) {
        int64_t first = WEIR_NEVER;
        size_t whose = 0;

        carry_rows();
        for (size_t i = 0; i < N_SWITCHES; i++) {
            use_switch(i);
            if (rig_deadline() < first) {
                first = rig_deadline();
                whose = i;
            }
        }
        if (first > time) {
            rig.now = time;
            return;
        }
        use_switch(whose);
        rig_wait_until(first > rig.now ? first : rig.now);
        take_results();
    }
}

static void
transfer(const char *verb, char *argument)
{
    size_t to = strtoul(argument, &argument, 10);
    uint64_t ids[MAX_IDS] = { 0 };
    size_t n = 0;

    while (*argument) {
        RIG_REQUIRE(n < MAX_IDS && to < N_SWITCHES);
        ids[n++] = strtoull(argument, &argument, 16);
    }

    char *text = (!strcmp(verb, "copy") ? rig_snapshot(ids[0])
                  : rig_hand_over(ids, n, !strcmp(verb, "seal") ? labels[to]
                                                                : 0));

    use_switch(to);
    RIG_REQUIRE(!strcmp(verb, "copy")
                ? rig_try_import(ids[0], text)
                : weir_graph_replay(rig.graph, text, &rig.error));
    free(text);
}

static void
run_on_switch(const char *verb, char *argument)
{
    use_switch(strtoul(argument, &argument, 10));
    argument += *argument == ' ';
    if (!strcmp(verb, "label")) {
        labels[current] = strtoull(argument, NULL, 10);
    } else if (!strcmp(verb, "change")) {
        for (char *p = strchr(argument, '\t'); p; p = strchr(p, '\t')) {
            *p = '\n';
        }
        if (!rig_try("%s", argument)) {
            printf("refused: %s\n", rig.error.text);
        }
    } else if (!strcmp(verb, "send")) {
        rig_send(argument);
        take_results();
    } else if (!strcmp(verb, "reload")) {
        rig_move_state();
    } else {
        transfer(verb, argument);
    }
}

static void
reset(void)
{
    for (size_t i = 0; i < N_SWITCHES; i++) {
        use_switch(i);
        rig_reset();
    }
}

int
main(void)
{
    char *line = NULL;
    size_t size = 0;

    while (getline(&line, &size, stdin) > 0) {
        char *argument = line + strcspn(line, " \n") + 1;

        line[strcspn(line, "\n")] = '\0';
        *(argument - 1) = '\0';
        if (!strcmp(line, "reset")) {
            reset();
        } else if (!strcmp(line, "time")) {
            wait_until(strtoll(argument, NULL, 10));
        } else {
            run_on_switch(line, argument);
            wait_until(rig.now);
        }
        puts(".");
        RIG_REQUIRE(!fflush(stdout));
    }
    free(line);
    reset();
    return 0;
}
