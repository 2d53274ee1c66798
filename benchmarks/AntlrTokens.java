// Answers each line of standard input with one line.
// "G PATH" loads a grammar, and gives its count of errors.
// "T BASE64" gives NAME:START:END for each token on the default channel, and "!" at an error.
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Scanner;
import org.antlr.v4.Tool;
import org.antlr.v4.runtime.*;
import org.antlr.v4.tool.Grammar;

public class AntlrTokens {
    public static void main(String[] arguments) {
        Scanner lines = new Scanner(System.in, "UTF-8");
        Grammar grammar = null;
        while (lines.hasNextLine()) {
            String line = lines.nextLine(), argument = line.substring(2);
            if (line.startsWith("T")) {
                byte[] text = Base64.getDecoder().decode(argument);
                System.out.println(tokens(grammar, new String(text, StandardCharsets.UTF_8)));
                continue;
            }
            try {
                Tool tool = new Tool();
                tool.grammarEncoding = "UTF-8";
                tool.libDirectory = new java.io.File(argument).getParent();
                grammar = tool.loadGrammar(argument);
                System.out.println(tool.getNumErrors());
            } catch (RuntimeException | StackOverflowError error) {
                System.out.println(1);
            }
        }
    }

    static String tokens(Grammar grammar, String text) {
        StringBuilder found = new StringBuilder();
        try {
            Lexer lexer = grammar.createLexerInterpreter(CharStreams.fromString(text));
            lexer.removeErrorListeners();
            lexer.setInterpreter(new Bounded(lexer, 4 * text.length() + 20));
            for (Token token; (token = lexer.nextToken()).getType() != Token.EOF;) {
                if (token.getChannel() == Token.DEFAULT_CHANNEL) {
                    found.append(lexer.getVocabulary().getSymbolicName(token.getType()) + ":");
                    found.append(token.getStartIndex() + ":" + (token.getStopIndex() + 1) + " ");
                }
            }
        } catch (RuntimeException | StackOverflowError error) {
            found.append("!");
        }
        return found.toString();
    }

    // It ends the scan at bad input, and where empty matches go on for ever.
    static class Bounded extends org.antlr.v4.runtime.atn.LexerATNSimulator {
        int matchesLeft;

        Bounded(Lexer lexer, int matches) {
            super(lexer, lexer.getATN(), lexer.getInterpreter().decisionToDFA, null);
            matchesLeft = matches;
        }

        @Override
        public int match(CharStream input, int mode) {
            try {
                if (matchesLeft-- > 0) {
                    return super.match(input, mode);
                }
            } catch (LexerNoViableAltException error) {
            }
            throw new IllegalStateException();
        }
    }
}
