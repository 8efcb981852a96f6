#include <config.h>
#include "event-registry.h"

#include "hash.h"
#include "ovs-rcu.h"
#include "ovs-thread.h"
#include "timeval.h"

/* Cached flows keep using a rule's test until they are revalidated, which is
 * after the rule is gone. */
#define TEST_GRACE_MS 10000

static struct ovs_mutex mutex = OVS_MUTEX_INITIALIZER;
static struct cmap providers = CMAP_INITIALIZER;
static struct cmap clocks = CMAP_INITIALIZER;
static uint32_t last_id OVS_GUARDED_BY(mutex);
static struct ovs_list retired OVS_GUARDED_BY(mutex)
    = OVS_LIST_INITIALIZER(&retired);

static uint32_t
hash_id(uint32_t id)
{
    return hash_int(id, 0);
}

static struct event_provider *
find(uint32_t id)
{
    struct event_provider *provider;

    CMAP_FOR_EACH_WITH_HASH (provider, node, hash_id(id), &providers) {
        if (provider->id == id) {
            return provider;
        }
    }
    return NULL;
}

const struct event_provider *
event_registry_find(uint32_t id)
{
    return find(id);
}

const struct cmap *
event_registry_clocks(void)
{
    return &clocks;
}

static void
provider_free(struct event_provider *provider)
{
    weir_test_destroy(provider->test);
    free(provider);
}

static void
provider_retire(struct event_provider *provider)
    OVS_REQUIRES(mutex)
{
    if (provider->datapath) {
        cmap_remove(&clocks, &provider->clock_node, hash_id(provider->id));
    }
    ovsrcu_postpone(provider_free, provider);
}

static void
provider_remove(struct event_provider *provider)
    OVS_REQUIRES(mutex)
{
    cmap_remove(&providers, &provider->node, hash_id(provider->id));
    provider_retire(provider);
}

static void
remove_expired_tests(void)
    OVS_REQUIRES(mutex)
{
    struct event_provider *provider;

    LIST_FOR_EACH_SAFE (provider, retired_node, &retired) {
        if (provider->expires > time_msec()) {
            break;
        }
        ovs_list_remove(&provider->retired_node);
        provider_remove(provider);
    }
}

/* Ids go round, so that a stale flow never meets a stranger's state. */
static void
provider_insert(struct event_provider *provider)
    OVS_REQUIRES(mutex)
{
    do {
        provider->id = ++last_id;
    } while (!provider->id || find(provider->id));
    cmap_insert(&providers, &provider->node, hash_id(provider->id));
}

uint32_t
event_registry_add_test(struct weir_test *test)
{
    struct event_provider *provider = xzalloc(sizeof *provider);

    provider->test = test;
    provider->n_refs = 1;

    ovs_mutex_lock(&mutex);
    remove_expired_tests();
    provider_insert(provider);
    ovs_mutex_unlock(&mutex);
    return provider->id;
}

void
event_registry_ref_test(uint32_t id)
{
    ovs_mutex_lock(&mutex);
    find(id)->n_refs++;
    ovs_mutex_unlock(&mutex);
}

void
event_registry_unref_test(uint32_t id)
{
    ovs_mutex_lock(&mutex);
    remove_expired_tests();

    struct event_provider *provider = find(id);

    if (!--provider->n_refs) {
        provider->expires = time_msec() + TEST_GRACE_MS;
        ovs_list_push_back(&retired, &provider->retired_node);
    }
    ovs_mutex_unlock(&mutex);
}

uint32_t
event_registry_set_source(uint32_t id, const struct weir_node *source,
                          uint32_t recirc_id,
                          const struct dpif_class *datapath)
{
    struct event_provider *provider = xzalloc(sizeof *provider);

    provider->id = id;
    provider->source = source;
    provider->recirc_id = recirc_id;
    provider->datapath = datapath;

    ovs_mutex_lock(&mutex);
    if (id) {
        struct event_provider *old = find(id);

        cmap_replace(&providers, &old->node, &provider->node, hash_id(id));
        provider_retire(old);
    } else {
        provider_insert(provider);
    }
    if (datapath) {
        cmap_insert(&clocks, &provider->clock_node, hash_id(provider->id));
    }
    ovs_mutex_unlock(&mutex);
    return provider->id;
}

void
event_registry_remove_source(uint32_t id)
{
    ovs_mutex_lock(&mutex);
    provider_remove(find(id));
    ovs_mutex_unlock(&mutex);
}
