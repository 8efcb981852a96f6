# Builds the engine alone, under AddressSanitizer and UBSan.
#
#   make check                       runs the unit and property tests
#   make check-threads               runs several threads, under TSan
#   make stalls                      times the longest calls, without sanitizers
#   make replay                      builds the program that the oracle drives
#   make fuzz SECONDS_EACH=600       runs each fuzz target in turn
#   make fuzz-csv                    runs one

OUT = ../../build/engine
SECONDS_EACH = 5
SEED = 1

CC = clang
BASE_CFLAGS = -std=gnu11 -g -I. -Wall -Wextra -Wshadow -Wmissing-prototypes \
	-Werror
CFLAGS = $(BASE_CFLAGS) -O1 -fsanitize=address,undefined,float-cast-overflow \
	-fno-sanitize-recover=all
LDLIBS = -lm -lpthread

FUZZ_TARGETS = binary classic csv influx json packets statsd operator state

headers = $(wildcard *.h tests/*.h)
engine = $(wildcard *.c) tests/rig.c
tests = tests/main.c $(wildcard tests/test-*.c)
instrumented = $(engine:%.c=$(OUT)/fuzz/%.o)

check: $(OUT)/test-engine
	$<

# ThreadSanitizer cannot start under some kernels' address randomization.
check-threads: $(OUT)/threads
	setarch -R $<

stalls: $(OUT)/stalls
	$<

replay: $(OUT)/replay

fuzz: $(FUZZ_TARGETS:%=fuzz-%)

fuzzers: $(FUZZ_TARGETS:%=$(OUT)/fuzzer-%)

# Each run starts from the committed seeds alone.
fuzz-%: $(OUT)/fuzzer-%
	rm -rf $(OUT)/corpus-$*
	mkdir $(OUT)/corpus-$*
	$< -seed=$(SEED) -max_total_time=$(SECONDS_EACH) -max_len=9300 \
	    -timeout=60 -artifact_prefix=$(OUT)/$*- \
	    $(OUT)/corpus-$* tests/seeds/$* $(more_seeds)

fuzz-state: more_seeds = tests/states

$(OUT)/test-engine: $(patsubst %.c,$(OUT)/check/%.o,$(engine) $(tests))
	$(CC) $(CFLAGS) -o $@ $^ -lcmocka $(LDLIBS)

$(OUT)/replay: $(patsubst %.c,$(OUT)/check/%.o,$(engine) tests/replay.c)
	$(CC) $(CFLAGS) -o $@ $^ $(LDLIBS)

$(OUT)/threads: tests/threads.c $(engine) $(headers)
	@mkdir -p $(@D)
	$(CC) $(BASE_CFLAGS) -O1 -fsanitize=thread -o $@ $< $(engine) $(LDLIBS)

$(OUT)/stalls: tests/stalls.c $(engine) $(headers)
	@mkdir -p $(@D)
	gcc $(BASE_CFLAGS) -O2 -o $@ $< $(engine) $(LDLIBS)

$(OUT)/fuzzer-%: tests/fuzz-%.c $(instrumented)
	$(CC) $(CFLAGS) -fsanitize=fuzzer -o $@ $^ $(LDLIBS)

$(OUT)/fuzzer-%: tests/fuzz-decoder.c $(instrumented)
	$(CC) $(CFLAGS) -fsanitize=fuzzer -DFUZZ_TARGET='"$*"' -o $@ $^ $(LDLIBS)

$(OUT)/check/%.o: %.c $(headers) Makefile
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -c -o $@ $<

$(OUT)/fuzz/%.o: %.c $(headers) Makefile
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -fsanitize=fuzzer-no-link -c -o $@ $<

.PHONY: check check-threads stalls replay fuzz fuzzers
.SECONDARY:
