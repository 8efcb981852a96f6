/* libFuzzer's entry into the verifier.  An input is a list of changes, and
 * whatever is accepted must be safe to run. */

#include "rig.h"

int LLVMFuzzerTestOneInput(const uint8_t *, size_t size);

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    rig_reset();
    RIG_CHANGE("add 1 (source (format csv) (table 0))");
    if (!rig_try("%.*s", (int) size, size ? (const char *) data : "")) {
        return 0;
    }

    for (size_t i = 0; i < weir_graph_size(rig.graph); i++) {
        struct weir_operator_info info;

        weir_graph_describe(rig.graph, i, &info);
        if (info.id == 1 && !strcmp(info.kind, "source")) {
            rig_send("a,1,2.5\n,,\n\"b\"\"\",-9223372036854775808,-1e308\n"
                     "{\"a\":1}\na:1:2|g|#a:1\nm,a=1 a=2 3\nEVNT,a,1,2,3");
            rig_wait_until(rig.now + 4);
            rig_send("a,2,3\nb,1,1\n");
            rig_wait_until(rig.now + 20);
        }
    }
    return 0;
}
