package org.weir.language;

import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.weir.api.WeirException;
import org.weir.language.plan.Position;

final class Errors {
    private static final int LONGEST_QUOTE = 60;

    private Errors() {}

    static WeirException at(Token token, String reason) {
        return position(token).error(WeirException.Kind.INVALID, reason);
    }

    static Position position(Token token) {
        return new Position(token.getLine(), token.getCharPositionInLine() + 1);
    }

    static WeirException at(ParserRuleContext node, String reason) {
        return at(node.getStart(), reason);
    }

    static String quote(String text) {
        return "'"
                + (text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text)
                + "'";
    }
}
