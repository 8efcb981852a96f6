#ifndef EVENT_REGISTRY_H
#define EVENT_REGISTRY_H 1

/* What the argument of OVS_ACTION_ATTR_EVENT refers to.
 * =====================================================
 *
 * A "provider id" names a rule's test or a source operator.  All bridges share
 * one datapath, so each has its own ids mapped to provider ids, as for meters.
 * State lives behind these ids, where flow eviction and revalidation cannot
 * touch it.
 *
 * Thread safety
 * -------------
 *
 * Any thread may call any function.  Lookups take no lock, and their results
 * are RCU-protected.
 */

#include "cmap.h"
#include "openvswitch/list.h"
#include "weir/classic.h"

struct dpif_class;

struct event_provider {
    struct cmap_node node;
    uint32_t id;                /* Never 0. */

    /* A rule's test. */
    struct weir_test *test;
    unsigned int n_refs;
    struct ovs_list retired_node;
    long long int expires;

    /* A source, and the recirculation id of its results. */
    const struct weir_node *source;
    uint32_t recirc_id;

    /* For the one source through which its graph's timers run. */
    const struct dpif_class *datapath;
    struct cmap_node clock_node;
};

/* Holds the providers that have a 'datapath'. */
const struct cmap *event_registry_clocks(void);

const struct event_provider *event_registry_find(uint32_t id);

/* Takes over the test, and returns its provider id with one reference. */
uint32_t event_registry_add_test(struct weir_test *);
void event_registry_ref_test(uint32_t id);
void event_registry_unref_test(uint32_t id);

/* Makes 'id', or if that is 0 a new provider id, run 'source'.  The source's
 * graph must outlive its removal or replacement by an RCU grace period. */
uint32_t event_registry_set_source(uint32_t id, const struct weir_node *source,
                                   uint32_t recirc_id,
                                   const struct dpif_class *datapath);
void event_registry_remove_source(uint32_t id);

#endif /* event-registry.h */
