package org.weir.language;

import java.util.LinkedHashSet;
import java.util.Set;
import javax.annotation.Nullable;
import org.antlr.v4.runtime.BaseErrorListener;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Recognizer;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.Interval;
import org.antlr.v4.runtime.misc.IntervalSet;
import org.weir.api.Text;
import org.weir.language.grammar.EplLexer;
import org.weir.language.grammar.EplParser;
import org.weir.language.grammar.EplParser.PipelineContext;

/** Turns text into a parse tree, and a syntax error into a sentence. */
final class Syntax extends BaseErrorListener {
    private static final int MOST_EXPECTED = 6;

    private Syntax() {}

    static PipelineContext parse(String epl) {
        var lexer = new EplLexer(CharStreams.fromString(normalize(epl)));
        lexer.removeErrorListeners();
        var tokens = new CommonTokenStream(lexer);
        checkLimits(tokens);
        tokens.seek(0);

        var parser = new EplParser(tokens);
        parser.getInterpreter().setPredictionMode(PredictionMode.SLL);
        parser.removeErrorListeners();
        parser.addErrorListener(new Syntax());
        return parser.pipeline();
    }

    /** Returns the text that the positions of tokens refer to. */
    static String normalize(String epl) {
        return Text.withoutByteOrderMark(epl).replace("\r\n", "\n").replace('\r', '\n');
    }

    /** Returns a node as it was written. */
    static String text(ParserRuleContext node) {
        Interval range =
                Interval.of(node.getStart().getStartIndex(), node.getStop().getStopIndex());
        return node.getStart().getInputStream().getText(range);
    }

    /** Runs before the parser, which recurses once for each level. */
    private static void checkLimits(CommonTokenStream tokens) {
        int depth = 0;
        int statements = 0;
        for (int i = 0; tokens.LA(1) != Token.EOF; i++, tokens.consume()) {
            Token token = tokens.get(i);
            int type = token.getType();
            if (type == EplLexer.OPEN || type == EplLexer.CASE) {
                depth++;
            } else if (type == EplLexer.CLOSE || type == EplLexer.END) {
                depth--;
            } else if (type == EplLexer.SELECT || type == EplLexer.CREATE) {
                statements++;
            } else if (type == EplLexer.OPEN_COMMENT) {
                throw Errors.at(token, "this comment is never closed");
            }
            if (depth > Limits.NESTING) {
                throw Errors.at(token, "expressions nest more than " + Limits.NESTING + " deep");
            }
            if (statements > Limits.STATEMENTS) {
                throw Errors.at(
                        token, "a pipeline has at most " + Limits.STATEMENTS + " statements");
            }
        }
    }

    @Override
    public void syntaxError(
            Recognizer<?, ?> recognizer,
            Object symbol,
            int line,
            int column,
            String message,
            @Nullable RecognitionException cause) {
        Parser parser = (Parser) recognizer;
        Token token = (Token) symbol;
        Unsupported.explain(parser.getTokenStream(), token);

        if (token.getText().matches("[a-zA-Z]+")
                && token.getType() != EplLexer.WORD
                && parser.isExpectedToken(EplLexer.QUOTED_NAME)
                && followsOpening(parser, token)) {
            throw Errors.at(token, Names.keywordHint(token.getText()));
        }
        String found =
                token.getType() == Token.EOF
                        ? "the end of the text"
                        : Errors.quote(token.getText());
        String expected = token.equals(parser.getCurrentToken()) ? expected(parser) : "";
        throw Errors.at(
                token,
                expected.isEmpty()
                        ? "did not expect " + found
                        : "expected " + expected + ", not " + found);
    }

    private static boolean followsOpening(Parser parser, Token token) {
        return token.getTokenIndex() > 0
                && parser.getTokenStream()
                        .get(token.getTokenIndex() - 1)
                        .getText()
                        .matches("(?i)[(,.]|as")
                && token.getType() != EplLexer.FROM;
    }

    private static String expected(Parser parser) {
        IntervalSet types = parser.getExpectedTokens();
        if (types.contains(EplLexer.CAST)) {
            return "an expression";
        } else if (types.contains(EplLexer.CREATE)) {
            return "'create schema', 'insert into' or 'select'";
        }
        Set<String> names = new LinkedHashSet<>();
        for (int type : types.toList()) {
            if (type == EplLexer.WORD || type == EplLexer.QUOTED_NAME) {
                names.add("a name");
            } else if (type == EplLexer.STRING) {
                names.add("a string in quotes");
            } else if (type == EplLexer.NUMBER) {
                names.add("a number");
            } else if (type != Token.EOF) {
                names.add(parser.getVocabulary().getDisplayName(type));
            }
        }
        return names.size() > MOST_EXPECTED ? "" : String.join(" or ", names);
    }
}
