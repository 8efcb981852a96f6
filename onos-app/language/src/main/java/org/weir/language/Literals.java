package org.weir.language;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;
import org.weir.api.WeirException;
import org.weir.language.grammar.EplParser.LiteralContext;
import org.weir.language.plan.Expr;
import org.weir.language.plan.Type;

/** Reads constants as Esper does. */
final class Literals {
    private static final Pattern ESCAPE = Pattern.compile("\\\\(?:u([0-9a-fA-F]{4})|(.))");
    private static final Pattern INTEGER = Pattern.compile("[+-]?[0-9]+l?");

    private Literals() {}

    static Expr read(LiteralContext literal) {
        if (literal.STRING() != null) {
            return Expr.constant(Type.STRING, string(literal.STRING().getSymbol()));
        } else if (literal.NUMBER() != null) {
            return number(literal);
        } else if (literal.NULL() != null) {
            return Expr.constant(Type.NULL, null);
        }
        return Expr.constant(Type.BOOLEAN, literal.TRUE() != null);
    }

    /** A backslash stands for the character after it, so '\n' is the letter. */
    static String string(Token token) {
        String quoted = token.getText();
        String text =
                ESCAPE.matcher(quoted.substring(1, quoted.length() - 1))
                        .replaceAll(
                                escape ->
                                        Matcher.quoteReplacement(
                                                escape.group(1) == null
                                                        ? escape.group(2)
                                                        : Character.toString(
                                                                Integer.parseInt(
                                                                        escape.group(1), 16))));
        if (!UTF_8.newEncoder().canEncode(text)) {
            throw Errors.at(token, "this string holds half of a character");
        } else if (Utf8.encodedLength(text) > Limits.STRING_BYTES) {
            throw Errors.at(token, "a string has at most " + Limits.STRING_BYTES + " bytes");
        }
        return text;
    }

    private static Expr number(LiteralContext literal) {
        String text = literal.getText().toLowerCase(Locale.ROOT);
        try {
            if (text.contains("x")) {
                return Expr.constant(Type.INT, Integer.decode(text));
            } else if (INTEGER.matcher(text).matches()) {
                long value = Long.parseLong(text.replace("l", ""));
                return text.endsWith("l") || value != (int) value
                        ? Expr.constant(Type.LONG, value)
                        : Expr.constant(Type.INT, (int) value);
            }
            boolean isFloat = text.endsWith("f");
            Number value = isFloat ? (Number) Float.valueOf(text) : (Number) Double.valueOf(text);
            if (Double.isFinite(value.doubleValue())) {
                return Expr.constant(isFloat ? Type.FLOAT : Type.DOUBLE, value);
            }
        } catch (NumberFormatException e) {
            throw outOfRange(literal);
        }
        throw outOfRange(literal);
    }

    private static WeirException outOfRange(LiteralContext literal) {
        return Errors.at(
                literal, "the number " + Errors.quote(literal.getText()) + " fits no type");
    }
}
