# The benchmarks' producers, consumers, broker and processor.

OUT = ../../build/load
CFLAGS = -std=gnu11 -D_GNU_SOURCE -g -O3 -march=native -Wall -Wextra -Werror

all: $(OUT)/dpdk-load $(OUT)/socket-load $(OUT)/broker $(OUT)/processor

$(OUT)/dpdk-load: dpdk-load.c keyed.c replay.c stream.c stream.h
	@mkdir -p $(@D)
	$(CC) $(shell pkg-config --cflags libdpdk) $(CFLAGS) -o $@ \
	    $(filter %.c,$^) $(shell pkg-config --libs libdpdk) -lm

$(OUT)/socket-load: socket-load.c replay.c stream.c stream.h
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -o $@ $(filter %.c,$^)

$(OUT)/%: %.c
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -o $@ $<

.PHONY: all
