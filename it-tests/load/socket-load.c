/* A producer and a consumer on ordinary sockets:
 *
 *     socket-load PRODUCER_FD CONSUMER_FD INPUT OUTPUT SECONDS WINDOW
 *
 * It replays the payloads of a capture, and keeps at most WINDOW of them under
 * way, so that it finds the highest rate without loss.  It prints the number
 * sent, the seconds until the last result had come and, if WINDOW is 1, the
 * median and the 99th percentile of the seconds from an event to its result.
 *
 * Payloads of equal size go in one call, as segments.  The producer is then
 * quicker than any receiver. */

#include <netinet/in.h>
#include <netinet/udp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "stream.h"

#define BURST 64
#define MAX_LATENCIES (1 << 20)

static double latencies[MAX_LATENCIES];
static size_t n_latencies;

static void
send_segments(int fd, struct iovec payloads[], size_t n)
{
    union {
        struct cmsghdr header;
        char room[CMSG_SPACE(sizeof(uint16_t))];
    } control = {
        .header = { CMSG_LEN(sizeof(uint16_t)), SOL_UDP, UDP_SEGMENT },
    };
    struct msghdr message = {
        .msg_iov = payloads, .msg_iovlen = n,
        .msg_control = &control, .msg_controllen = n > 1 ? sizeof control : 0,
    };
    uint16_t size = payloads->iov_len;

    memcpy(CMSG_DATA(&control.header), &size, sizeof size);
    if (sendmsg(fd, &message, 0) < 0) {
        fail("cannot send");
    }
}

static void
produce(struct stream *stream, int fd, size_t most)
{
    static uint8_t frames[BURST][MAX_FRAME];
    struct iovec payloads[BURST];
    size_t first = 0;
    size_t n = 0;

    do {
        payloads[n].iov_base = &frames[n][PAYLOAD_OFFSET];
        payloads[n].iov_len = stream->fill(stream, frames[n]) - PAYLOAD_OFFSET;
        if (payloads[n].iov_len != payloads[first].iov_len) {
            send_segments(fd, &payloads[first], n - first);
            first = n;
        }
    } while (++n < most && n < BURST && !stream->is_between_rounds);
    send_segments(fd, &payloads[first], n - first);
}

static void
consume(struct stream *stream, int fd, bool waits)
{
    static uint8_t payloads[BURST][MAX_FRAME];
    static struct iovec places[BURST];
    static struct mmsghdr messages[BURST];

    for (size_t i = 0; i < BURST && !messages[i].msg_hdr.msg_iov; i++) {
        places[i] = (struct iovec) { payloads[i], MAX_FRAME };
        messages[i].msg_hdr.msg_iov = &places[i];
        messages[i].msg_hdr.msg_iovlen = 1;
    }

    int n = recvmmsg(fd, messages, BURST,
                     waits ? MSG_WAITFORONE : MSG_DONTWAIT, NULL);

    if (waits && n < 0) {
        fail("%llu results are missing", (unsigned long long) stream->n_owed);
    }
    for (int i = 0; i < n; i++) {
        stream->take(stream, payloads[i], messages[i].msg_len, PAYLOAD_OFFSET);
    }
}

static int
compare_doubles(const void *a_, const void *b_)
{
    const double *a = a_;
    const double *b = b_;

    return (*a > *b) - (*a < *b);
}

static void
step(struct stream *stream, int producer, int consumer, size_t window)
{
    size_t room = window - (stream->n_sent - stream->n_answered);
    double start = seconds_now();

    if (room) {
        produce(stream, producer, room);
    }
    consume(stream, consumer, !room || window == 1);
    if (window == 1 && n_latencies < MAX_LATENCIES) {
        latencies[n_latencies++] = seconds_now() - start;
    }
}

int
main(int argc, char *argv[])
{
    if (argc != 7) {
        fail("it takes six arguments");
    }

    int producer = (int) strtol(argv[1], NULL, 10);
    int consumer = (int) strtol(argv[2], NULL, 10);
    struct stream *stream = replay_open(argv[3], argv[4]);
    size_t window = strtoul(argv[6], NULL, 10);
    struct timeval patience = { .tv_sec = 10 };
    double start = seconds_now();
    double end = start + strtod(argv[5], NULL);

    setsockopt(consumer, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    do {
        step(stream, producer, consumer, window);
    } while (!stream->is_between_rounds || seconds_now() < end);
    while (stream->n_owed) {
        consume(stream, consumer, true);
    }
    end = seconds_now();
    qsort(latencies, n_latencies, sizeof *latencies, compare_doubles);
    printf("%llu %f %.9f %.9f\n", (unsigned long long) stream->n_sent,
           end - start, latencies[n_latencies / 2],
           latencies[n_latencies * 99 / 100]);
    return 0;
}
