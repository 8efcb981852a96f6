/* libFuzzer's entry into what arrives in a move.  An input is a state, a
 * journal, or the one and then the other.  Whatever is accepted must be safe
 * to run, and to export. */

#include <stdlib.h>

#include "state-rig.h"

#define ARRIVING "(move arriving)"
#define END "\nend\n"

int LLVMFuzzerTestOneInput(const uint8_t *, size_t size);

static const uint64_t machines[] = { STATE, 7, 8, 9, 11 };

static void
define_machines(const char *clauses)
{
    RIG_CHANGE("add 4 " TALLIES("%s") "\nadd 7 " LATEST_EVENTS("%s")
               "\nadd 8 " ENRICH("%s") "\nadd 9 " UNANSWERED("%s")
               "\nadd 10 (inbox (table 0))\nadd 11 (receive (input 10) %s)"
               "\nadd 12 (lane (input 11) (tag 7) (fields string long))",
               clauses, clauses, clauses, clauses, clauses);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = weir_calloc(size + 1, 1);
    bool is_accepted = false;

    memcpy(text, data, size);

    char *end = strstr(text, END "weir-journal");
    char *journal = end ? end + strlen(END) : text;
    char first = *journal;

    rig_keep(TALLIES(ARRIVING), KEY_AND(2, long));
    define_machines(ARRIVING);
    if (end) {
        *journal = '\0';
    }
    for (size_t i = 0; i < WEIR_ARRAY_SIZE(machines); i++) {
        is_accepted |= rig_try_import(machines[i], text);
    }
    *journal = first;
    rig.has_any_counters = !strncmp(journal, "weir-journal", 12);
    weir_graph_replay(rig.graph, journal, &rig.error);
    free(text);

    define_machines("");
    rig_send("a,2\nb,1\na,-1\nc,3\n,\n");
    rig_wait_until(rig.now + 1001);
    rig_send("a,9\nb,-2\n");
    rig_wait_until(rig.now + 2000);
    for (size_t i = 0; is_accepted && i < WEIR_ARRAY_SIZE(machines); i++) {
        free(rig_export(machines[i]));
    }
    return 0;
}
