package org.weir.api;

/** OpenFlow's commands. A strict one needs the same match and priority. */
public enum RuleCommand {
    ADD,
    MODIFY,
    MODIFY_STRICT,
    DELETE,
    DELETE_STRICT
}
