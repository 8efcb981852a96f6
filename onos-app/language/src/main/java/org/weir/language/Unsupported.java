package org.weir.language;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenStream;
import org.weir.language.grammar.EplLexer;

/** Names the EPL that is outside the subset, and common slips, at a syntax error. */
final class Unsupported {
    private static final Map<String, String> FEATURES =
            ImmutableMap.<String, String>builder()
                    .put("order", "'order by' is")
                    .put("limit", "'limit' is")
                    .put("match_recognize", "'match_recognize' is")
                    .put("left", "outer joins are")
                    .put("right", "outer joins are")
                    .put("full", "outer joins are")
                    .put("until", "'until' is")
                    .put("while", "'while' is")
                    .put("at", "'output at' is")
                    .put("after", "'output after' is")
                    .put("snapshot", "'output snapshot' is")
                    .put("rollup", "'rollup' is")
                    .put("cube", "'cube' is")
                    .put("exists", "subqueries are")
                    .put("retain", "several windows on one stream are")
                    .put("current_timestamp", "'current_timestamp' is")
                    .put("istream", "'istream' is")
                    .put("rstream", "'rstream' is")
                    .put("irstream", "'irstream' is")
                    .put("regexp", "'regexp' is")
                    .put("context", "contexts are")
                    .put("window", "named windows are")
                    .put("table", "tables are")
                    .put("variable", "variables are")
                    .put("expression", "declared expressions are")
                    .put("update", "'update' is")
                    .put("inherits", "'inherits' is")
                    .put("copyfrom", "'copyfrom' is")
                    .put("module", "modules are")
                    .put("import", "imports are")
                    .put("||", "string concatenation is")
                    .put("&", "bitwise operators are")
                    .put("|", "bitwise operators are")
                    .put("^", "bitwise operators are")
                    .put("[", "arrays, repeats in patterns, and ranges with 'in' are")
                    .put("?", "parameters and dynamic properties are")
                    .build();

    private Unsupported() {}

    /** Throws if the error at this token has a better explanation than the grammar's. */
    static void explain(TokenStream tokens, Token token) {
        int index = token.getTokenIndex();
        Token previous = tokens.get(Math.max(index - 1, 0));
        String text = token.getText();

        // The word that starts a clause is often taken for an alias.
        if (previous.getType() == EplLexer.WORD) {
            refuseFeature(previous);
        } else if (previous.getType() == EplLexer.STAR && index > 1) {
            refuseFeature(tokens.get(index - 2)); // 'rstream *' reads as a product.
        }
        refuseFeature(token);
        if (token.getType() == EplLexer.SELECT && previous.getType() == EplLexer.OPEN) {
            throw Errors.at(token, "subqueries are not supported");
        } else if (token.getType() == EplLexer.DISTINCT) {
            throw Errors.at(token, "'select distinct' is not supported");
        } else if (token.getType() == EplLexer.MINUS && previous.getType() == EplLexer.EVERY) {
            throw Errors.at(previous, "'every-distinct' is not supported");
        } else if (token.getType() == EplLexer.ON
                && (index == 0 || previous.getType() == EplLexer.SEMICOLON)) {
            throw Errors.at(token, "'on' statements are not supported");
        } else if (token.getType() == EplLexer.WHEN && previous.getType() == EplLexer.OUTPUT) {
            throw Errors.at(token, "'output when' is not supported");
        } else if (text.equals("=") && previous.getType() == EplLexer.EQUAL) {
            throw Errors.at(previous, "equality is written '=', not '=='");
        } else if (text.startsWith("--")) {
            throw Errors.at(token, "a comment starts with '//' in EPL, not with '--'");
        } else if (Set.of("'", "\"", "`").contains(text)) {
            throw Errors.at(token, "this quote is not closed on its line");
        } else if (CharMatcher.inRange('\u2018', '\u201f').matchesAllOf(text)) {
            throw Errors.at(token, "this is a typographic quote: use ' instead");
        } else if (token.getType() == EplLexer.OTHER && text.codePointAt(0) > '~') {
            throw Errors.at(
                    token,
                    String.format(
                            "the character U+%04X can only stand in a string or between backticks",
                            text.codePointAt(0)));
        } else if (startsStatement(token) && token.getLine() > previous.getLine()) {
            throw Errors.at(token, "the statement before this one is unfinished, or lacks its ';'");
        }
    }

    static void refuseFeature(Token token) {
        String feature = FEATURES.get(token.getText().toLowerCase(Locale.ROOT));
        if (feature != null) {
            throw Errors.at(token, feature + " not supported");
        }
    }

    private static boolean startsStatement(Token token) {
        return token.getText().equals("@")
                || Set.of(EplLexer.CREATE, EplLexer.INSERT, EplLexer.SELECT)
                        .contains(token.getType());
    }
}
