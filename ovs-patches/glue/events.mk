# The files that Weir adds.  The engine is copied to lib/weir.

openvswitchinclude_HEADERS += include/openvswitch/event.h

lib_libopenvswitch_la_SOURCES += \
	lib/dpif-netdev-event.h \
	lib/event-compat.h \
	lib/event-datapath.c \
	lib/event-datapath.h \
	lib/event-field.c \
	lib/event-field.h \
	lib/event-packet.c \
	lib/event-packet.h \
	lib/event-registry.c \
	lib/event-registry.h \
	lib/ofp-actions-event.h \
	lib/ofp-event.c \
	lib/ofp-event.h \
	lib/weir/aggregate.c \
	lib/weir/aggregate.h \
	lib/weir/arena.c \
	lib/weir/arena.h \
	lib/weir/channel.c \
	lib/weir/channel.h \
	lib/weir/classic-test.c \
	lib/weir/classic.h \
	lib/weir/counters.c \
	lib/weir/counters.h \
	lib/weir/expr-compile.c \
	lib/weir/expr-constraint.c \
	lib/weir/expr-eval.c \
	lib/weir/expr-private.h \
	lib/weir/expr.h \
	lib/weir/format-binary.c \
	lib/weir/format-classic.c \
	lib/weir/format-csv.c \
	lib/weir/format-influx.c \
	lib/weir/format-json.c \
	lib/weir/format-packets.c \
	lib/weir/format-statsd.c \
	lib/weir/format.c \
	lib/weir/format.h \
	lib/weir/graph-state.c \
	lib/weir/graph.c \
	lib/weir/graph.h \
	lib/weir/handover.c \
	lib/weir/index.c \
	lib/weir/index.h \
	lib/weir/intervals.c \
	lib/weir/intervals.h \
	lib/weir/join.c \
	lib/weir/journal.c \
	lib/weir/like.c \
	lib/weir/like.h \
	lib/weir/limit.c \
	lib/weir/link-order.c \
	lib/weir/link.c \
	lib/weir/list.h \
	lib/weir/machine-setup.c \
	lib/weir/machine.c \
	lib/weir/machine.h \
	lib/weir/number.c \
	lib/weir/number.h \
	lib/weir/operator.c \
	lib/weir/operator.h \
	lib/weir/pack.c \
	lib/weir/pack.h \
	lib/weir/pane.c \
	lib/weir/pane.h \
	lib/weir/partial.c \
	lib/weir/pattern-setup.c \
	lib/weir/pattern.c \
	lib/weir/pattern.h \
	lib/weir/receive.c \
	lib/weir/run-channel.c \
	lib/weir/run-rows.c \
	lib/weir/run-send.c \
	lib/weir/run-source.c \
	lib/weir/run-state.c \
	lib/weir/run.h \
	lib/weir/sample.c \
	lib/weir/scan.h \
	lib/weir/sexp.c \
	lib/weir/sexp.h \
	lib/weir/sketch.c \
	lib/weir/sketch.h \
	lib/weir/snapshot.c \
	lib/weir/snapshot.h \
	lib/weir/stored.c \
	lib/weir/stored.h \
	lib/weir/summary.c \
	lib/weir/summary.h \
	lib/weir/support.c \
	lib/weir/support.h \
	lib/weir/table.c \
	lib/weir/table.h \
	lib/weir/text.h \
	lib/weir/trace.c \
	lib/weir/tree.c \
	lib/weir/tree.h \
	lib/weir/value.c \
	lib/weir/value.h \
	lib/weir/verify-channel.c \
	lib/weir/verify-input.c \
	lib/weir/verify-output.c \
	lib/weir/weir.h \
	lib/weir/window-batch.c \
	lib/weir/window-output.c \
	lib/weir/window-snapshot.c \
	lib/weir/window-verify.c \
	lib/weir/window.c \
	lib/weir/window.h

ofproto_libofproto_la_SOURCES += \
	ofproto/event-bridge.c \
	ofproto/event-bridge.h \
	ofproto/event-command.c \
	ofproto/event-command.h \
	ofproto/event-exchange.c \
	ofproto/event-exchange.h \
	ofproto/event-rule.c \
	ofproto/event-rule.h \
	ofproto/event-state.c \
	ofproto/event-state.h \
	ofproto/event-transfer.c \
	ofproto/event-transfer.h \
	ofproto/ofproto-dpif-xlate-event.h

noinst_HEADERS += utilities/ovs-ofctl-event.h

EVENT_TESTSUITE_AT = \
	tests/event-testsuite.at \
	tests/event-macros.at \
	tests/event-syntax.at \
	tests/event-rules.at \
	tests/event-operators.at \
	tests/event-state.at \
	tests/event-channels.at \
	tests/event-packets.at \
	tests/event-controller.at \
	tests/event-exact.at
EVENT_TESTSUITE = $(srcdir)/tests/event-testsuite
EXTRA_DIST += \
	$(EVENT_TESTSUITE_AT) \
	tests/event_controller.py \
	tests/event_frames.py \
	tests/event_model.py \
	tests/event_switch.py \
	tests/event_traffic.py

$(EVENT_TESTSUITE): package.m4 $(EVENT_TESTSUITE_AT) $(COMMON_MACROS_AT)
	$(AM_V_GEN)$(AUTOTEST) -I '$(srcdir)' -o $@.tmp $@.at
	$(AM_V_at)mv $@.tmp $@

check-events: all tests/atconfig tests/atlocal $(EVENT_TESTSUITE)
	$(SHELL) '$(EVENT_TESTSUITE)' -C tests AUTOTEST_PATH=$(AUTOTEST_PATH) \
	    $(TESTSUITEFLAGS)
