#ifndef STREAM_H
#define STREAM_H 1

/* Frames to send, and a check of what comes of them. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define IP_OFFSET 14
#define PAYLOAD_OFFSET (IP_OFFSET + 20 + 8)
#define MAX_FRAME 1514

struct stream {
    /* Writes the next frame, and returns its size. */
    size_t (*fill)(struct stream *, uint8_t *frame);

    /* Checks the next result, from 'offset' in its frame on. */
    void (*take)(struct stream *, const uint8_t *, size_t size, size_t offset);

    bool is_between_rounds;     /* A run can end only here. */
    uint64_t n_sent;
    uint64_t n_owed;            /* Results that have not come yet. */
    uint64_t n_answered;        /* Frames up to the last result's cause. */
};

/* Sends the frames of one capture again and again, and expects those of
 * another.  Each of these has the index of its cause in place of a time. */
struct stream *replay_open(const char *input, const char *output);

/* Sends readings of 'n_keys' keys, as text or 40 binary records at a time, and
 * expects the mean of each key's batches of 100.  It starts with a long round
 * that leaves the batches' ends evenly spread. */
struct stream *keyed_open(uint32_t n_keys, bool is_binary, uint16_t port);

double seconds_now(void);
_Noreturn void fail(const char *format, ...)
    __attribute__((format(printf, 1, 2)));
void *allocate(size_t size);

#endif /* stream.h */
