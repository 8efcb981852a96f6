#include "stream.h"

#include <stdio.h>
#include <string.h>

#define MAX_FRAMES 8192
#define PCAP_HEADER 24

struct capture {
    struct frame {
        uint32_t cause;
        uint32_t size;
        const uint8_t *bytes;
    } frames[MAX_FRAMES];
    size_t n;
    size_t next;
};

struct replay {
    struct stream up;
    struct capture in, out;
    uint8_t n_results[MAX_FRAMES];      /* For each frame that is sent. */
    uint64_t n_rounds_answered;
};

static void
read_capture(const char *name, struct capture *capture)
{
    FILE *file = fopen(name, "rbe");
    uint32_t head[4];

    if (!file || fseek(file, PCAP_HEADER, SEEK_SET)) {
        fail("cannot read %s", name);
    }
    while (fread(head, sizeof head, 1, file)) {
        uint8_t *bytes = allocate(head[2]);

        if (capture->n == MAX_FRAMES || head[0] >= MAX_FRAMES
            || head[2] > MAX_FRAME || !fread(bytes, head[2], 1, file)) {
            fail("%s is too long", name);
        }
        capture->frames[capture->n++] = (struct frame) {
            head[0], head[2], bytes,
        };
    }
    if (fclose(file)) {
        fail("%s cannot be read", name);
    }
}

static const struct frame *
next_frame(struct capture *capture)
{
    const struct frame *frame = &capture->frames[capture->next++];

    capture->next = capture->next == capture->n ? 0 : capture->next;
    return frame;
}

static size_t
replay_fill(struct stream *stream, uint8_t *bytes)
{
    struct replay *replay = (struct replay *) stream;

    stream->n_owed += replay->n_results[replay->in.next];

    const struct frame *frame = next_frame(&replay->in);

    memcpy(bytes, frame->bytes, frame->size);
    stream->n_sent++;
    stream->is_between_rounds = !replay->in.next;
    return frame->size;
}

static void
replay_take(struct stream *stream, const uint8_t *bytes, size_t size,
            size_t offset)
{
    struct replay *replay = (struct replay *) stream;
    const struct frame *frame = next_frame(&replay->out);

    if (!stream->n_owed-- || size != frame->size - offset
        || memcmp(bytes, frame->bytes + offset, size) != 0) {
        fail("the result of frame %u is wrong", frame->cause);
    }
    stream->n_answered = (replay->n_rounds_answered * replay->in.n
                          + frame->cause + 1);
    replay->n_rounds_answered += !replay->out.next;
}

struct stream *
replay_open(const char *input, const char *output)
{
    struct replay *replay = allocate(sizeof *replay);

    replay->up.fill = replay_fill;
    replay->up.take = replay_take;
    read_capture(input, &replay->in);
    read_capture(output, &replay->out);
    for (size_t i = 0; i < replay->out.n; i++) {
        replay->n_results[replay->out.frames[i].cause]++;
    }
    return &replay->up;
}
