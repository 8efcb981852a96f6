#include <config.h>

#include "event-transfer.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "event-bridge.h"
#include "openvswitch/dynamic-string.h"
#include "ovs-atomic.h"
#include "ovs-rcu.h"
#include "ovs-thread.h"
#include "socket-util.h"
#include "util.h"
#include "weir/support.h"

#define PIECE_BYTES 56000
#define WRITER_NICENESS 10

struct event_transfer {
    /* Outward. */
    int snapshot;               /* A file, or -1. */
    pid_t writer;               /* 0 once the file is whole. */

    /* Inward.  While there is an 'op', the reader has all of these. */
    int incoming;               /* A file, or -1. */
    uint64_t size;
    struct weir_operator *op;
    pthread_t reader;
    atomic_bool is_read;
    struct weir_error error;    /* Empty if all went well. */
};

struct event_transfer *
event_transfer_create(void)
{
    struct event_transfer *t = xzalloc(sizeof *t);

    t->snapshot = t->incoming = -1;
    return t;
}

static void
close_file(int *fd)
{
    if (*fd >= 0) {
        close(*fd);
    }
    *fd = -1;
}

static enum weir_outcome
fail(struct weir_error *error, const char *reason)
{
    weir_error_set(error, "%s", reason);
    return WEIR_FAILED;
}

static void
drop_snapshot(struct event_transfer *t)
{
    if (t->writer) {
        kill(t->writer, SIGKILL);
        waitpid(t->writer, NULL, 0);
        t->writer = 0;
    }
    close_file(&t->snapshot);
}

/* The child must not keep the switch's sockets open, nor outlive it. */
OVS_NO_RETURN static void
write_snapshot(const struct weir_machine *machine, int fd)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setpriority(PRIO_PROCESS, 0, WRITER_NICENESS);
    dup2(fd, STDIN_FILENO);
    closefrom(STDIN_FILENO + 1);

    FILE *out = fdopen(STDIN_FILENO, "w");

    if (out) {
        weir_machine_write(machine, out);
    }
    _exit(!out || ferror(out) || fclose(out));
}

/* The kernel copies a page only when the operator next changes it.  So the
 * operator stands still for no longer than it takes to copy page tables. */
static bool
fork_writer(const struct weir_machine *machine, void *t_)
{
    struct event_transfer *t = t_;
    pid_t pid;

    t->snapshot = memfd_create("weir-snapshot", MFD_CLOEXEC);
    pid = t->snapshot < 0 ? -1 : fork();
    if (!pid) {
        write_snapshot(machine, t->snapshot);
    } else if (pid < 0) {
        close_file(&t->snapshot);
        return false;
    }
    t->writer = pid;
    return true;
}

enum weir_outcome
event_transfer_snapshot(struct event_transfer *t,
                        const struct weir_graph *graph, uint64_t id,
                        struct weir_error *error)
{
    drop_snapshot(t);
    return weir_graph_snapshot(graph, id, fork_writer, t, error);
}

enum weir_outcome
event_transfer_read(struct event_transfer *t, uint64_t offset,
                    struct ds *piece, struct weir_error *error)
{
    int status = 0;

    if (t->writer && !waitpid(t->writer, &status, WNOHANG)) {
        return WEIR_BUSY;
    }
    t->writer = 0;
    ds_reserve(piece, piece->length + PIECE_BYTES);

    ssize_t n = (status ? -1 : pread(t->snapshot, ds_cstr(piece)
                                     + piece->length, PIECE_BYTES,
                                     (off_t) offset));

    if (n > 0) {
        piece->length += n;
    } else {
        drop_snapshot(t);
    }
    return n < 0 ? fail(error, "there is no whole snapshot") : WEIR_DONE;
}

static void *
read_state(void *t_)
{
    struct event_transfer *t = t_;

    ovsrcu_quiesce_start();

    /* The byte that this adds ends the string. */
    char *state = (ftruncate(t->incoming, (off_t) t->size + 1) ? MAP_FAILED
                   : mmap(NULL, t->size + 1, PROT_READ, MAP_SHARED,
                          t->incoming, 0));

    t->error.text[0] = '\0';
    if (state == MAP_FAILED) {
        fail(&t->error, "no state has been written");
    } else {
        weir_import_read(t->op, state, &t->error);
        munmap(state, t->size + 1);
    }
    close_file(&t->incoming);
    atomic_store(&t->is_read, true);
    return NULL;
}

static bool
is_reading(struct event_transfer *t)
{
    bool is_read;

    atomic_read(&t->is_read, &is_read);
    return t->op && !is_read;
}

/* Returns the operator that was read, if any.  This does not call
 * xpthread_join(), which would quiesce in the middle of a request. */
static struct weir_operator *
join_reader(struct event_transfer *t)
{
    struct weir_operator *op = t->op;

    if (op) {
        pthread_join(t->reader, NULL);
        t->op = NULL;
    }
    return op;
}

enum weir_outcome
event_transfer_write(struct event_transfer *t, uint64_t offset,
                     const char *piece, struct weir_error *error)
{
    size_t written;

    if (is_reading(t)) {
        return WEIR_BUSY;
    }
    weir_operator_unref(join_reader(t));
    if (!offset) {
        close_file(&t->incoming);
        t->incoming = memfd_create("weir-state", MFD_CLOEXEC);
        t->size = 0;
    }
    if (offset != t->size
        || write_fully(t->incoming, piece, strlen(piece), &written)) {
        close_file(&t->incoming);
        return fail(error, "the piece is out of order, or there is no memory");
    }
    t->size += written;
    return WEIR_DONE;
}

enum weir_outcome
event_transfer_load(struct event_transfer *t, struct event_bridge *bridge,
                    uint64_t id, struct weir_error *error)
{
    const struct weir_graph *graph = event_bridge_graph(bridge);

    if (!t->op) {
        t->op = weir_import_start(graph, id, error);
        if (!t->op) {
            return WEIR_FAILED;
        }
        atomic_store(&t->is_read, false);
        t->reader = ovs_thread_create("event_import", read_state, t);
        return WEIR_BUSY;
    } else if (is_reading(t)) {
        return WEIR_BUSY;
    }

    struct weir_operator *op = join_reader(t);
    enum weir_outcome outcome
        = (t->error.text[0] ? fail(error, t->error.text)
           : event_bridge_replace(bridge, weir_import_finish(graph, op, error))
           ? WEIR_DONE : WEIR_FAILED);

    weir_operator_unref(op);
    return outcome;
}

void
event_transfer_destroy(struct event_transfer *t)
{
    drop_snapshot(t);
    weir_operator_unref(join_reader(t));
    close_file(&t->incoming);
    free(t);
}
