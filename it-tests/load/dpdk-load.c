/* A producer on DPDK's first port, and a consumer on its second.
 *
 * Each line of standard input asks for a run: "SECONDS replay INPUT OUTPUT",
 * "SECONDS text KEYS PORT" or the same with "binary".  A stream goes on where
 * its last run ended.  The reply is the frames that were sent, the seconds
 * until the last result had come, and the share of that time in which the
 * producer had to wait for the switch. */

#include <rte_ethdev.h>
#include <stdlib.h>

#include "stream.h"

#define PRODUCER 0
#define CONSUMER 1
#define BURST 32
#define RING 2048
#define POOL 8191
#define MAX_STREAMS 256
#define PATIENCE 10

static struct rte_mempool *
create_pool(const char *name)
{
    struct rte_mempool *pool = rte_pktmbuf_pool_create(
        name, POOL, 256, 0, RTE_MBUF_DEFAULT_BUF_SIZE, SOCKET_ID_ANY);

    if (!pool) {
        fail("there is no memory for packets");
    }
    return pool;
}

/* A ring is cut down to its device's size. */
static void
start_port(uint16_t port, struct rte_mempool *pool)
{
    const struct rte_eth_conf conf = { 0 };

    if (rte_eth_dev_configure(port, 1, 1, &conf)
        || rte_eth_rx_queue_setup(port, 0, RING, SOCKET_ID_ANY, NULL, pool)
        || rte_eth_tx_queue_setup(port, 0, RING, SOCKET_ID_ANY, NULL)
        || rte_eth_dev_start(port)) {
        fail("port %d does not start", port);
    }
}

/* Empties the consumer's ring, which then has room for the results of all that
 * the producer's can hold. */
static void
consume(struct stream *stream)
{
    struct rte_mbuf *packets[BURST];
    uint16_t n;

    do {
        n = rte_eth_rx_burst(CONSUMER, 0, packets, BURST);
        for (size_t i = 0; i < n; i++) {
            stream->take(stream, rte_pktmbuf_mtod_offset(packets[i], uint8_t *,
                                                         IP_OFFSET),
                         packets[i]->data_len - IP_OFFSET, IP_OFFSET);
        }
        rte_pktmbuf_free_bulk(packets, n);
    } while (n == BURST);
}

static void
keep_waiting(struct stream *stream, double since)
{
    consume(stream);
    if (seconds_now() > since + PATIENCE) {
        fail("the switch has stopped, and owes %"PRIu64" results",
             stream->n_owed);
    }
}

/* Returns the seconds for which the switch kept it waiting. */
static double
produce(struct stream *stream, struct rte_mempool *pool)
{
    struct rte_mbuf *packets[BURST];
    uint16_t n = 0;

    if (rte_pktmbuf_alloc_bulk(pool, packets, BURST)) {
        fail("there is no memory for packets");
    }
    do {
        struct rte_mbuf *packet = packets[n++];

        packet->data_len = stream->fill(stream,
                                        rte_pktmbuf_mtod(packet, uint8_t *));
        packet->pkt_len = packet->data_len;
    } while (n < BURST && !stream->is_between_rounds);
    rte_pktmbuf_free_bulk(&packets[n], BURST - n);

    uint16_t sent = rte_eth_tx_burst(PRODUCER, 0, packets, n);

    if (sent == n) {
        return 0;
    }

    double since = seconds_now();

    while (sent < n) {
        keep_waiting(stream, since);
        sent += rte_eth_tx_burst(PRODUCER, 0, &packets[sent], n - sent);
    }
    return seconds_now() - since;
}

static void
run(struct stream *stream, double seconds, struct rte_mempool *pool)
{
    uint64_t before = stream->n_sent;
    double start = seconds_now();
    double waited = 0;

    do {
        waited += produce(stream, pool);
        consume(stream);
    } while (!stream->is_between_rounds || seconds_now() < start + seconds);

    double since = seconds_now();

    while (stream->n_owed) {
        keep_waiting(stream, since);
    }

    double taken = seconds_now() - start;

    printf("%"PRIu64" %f %f\n", stream->n_sent - before, taken,
           waited / taken);
    if (fflush(stdout)) {
        fail("nobody reads the figures");
    }
}

static struct stream *
open_stream(char *words)
{
    const char *kind = strsep(&words, " ");
    const char *first = strsep(&words, " ");
    const char *second = strsep(&words, "\n");

    if (!second) {
        fail("a stream takes three words");
    }
    return (!strcmp(kind, "replay") ? replay_open(first, second)
            : keyed_open(strtoul(first, NULL, 10), !strcmp(kind, "binary"),
                         strtoul(second, NULL, 10)));
}

static struct stream *
find_stream(char *words)
{
    static struct { char *words; struct stream *stream; } known[MAX_STREAMS];

    for (size_t i = 0; i < MAX_STREAMS; i++) {
        if (!known[i].words) {
            known[i].words = strdup(words);
            known[i].stream = open_stream(words);
            return known[i].stream;
        } else if (!strcmp(known[i].words, words)) {
            return known[i].stream;
        }
    }
    fail("there are too many streams");
}

int
main(int argc, char *argv[])
{
    char line[1024];

    if (rte_eal_init(argc, argv) < 0) {
        fail("DPDK does not start");
    }

    struct rte_mempool *sending = create_pool("sending");
    struct rte_mempool *receiving = create_pool("receiving");

    start_port(PRODUCER, receiving);
    start_port(CONSUMER, receiving);
    while (fgets(line, sizeof line, stdin)) {
        char *rest;
        double seconds = strtod(line, &rest);

        run(find_stream(rest + 1), seconds, sending);
    }
    return 0;
}
