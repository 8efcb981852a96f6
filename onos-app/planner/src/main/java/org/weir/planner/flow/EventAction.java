package org.weir.planner.flow;

/** Weir's actions, with their numbers on the wire. */
public enum EventAction {
    OPERATOR(0),
    SET_MIN(1),
    SET_MAX(2),
    ATTR_CMP(3),
    MOV_MAX(4),
    SET_WIN(5),
    WIN_MAX(6);

    final int kind;

    EventAction(int kind) {
        this.kind = kind;
    }
}
