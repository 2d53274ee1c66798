/* All that passes between a generated module and this extension. The method tables are made from
 * these lists, so nothing can be offered that is not named here.
 *
 * People commit their modules, and those load whichever extension is installed. So a change needs a
 * new FORMAT, which the generator reads from here. A module of another format runs in Python.
 */
#ifndef LEXGEN_INTERFACE_H
#define LEXGEN_INTERFACE_H

#define FORMAT 4

/* clang-format off */

/* The keyword arguments of Loop(). The module's tables say what each holds. */
#define TABLES(X) \
    X(format) X(binary) X(kinds) X(rules) X(modes) X(range_starts) X(range_codes) X(end_code) \
    X(moves) X(accepts) X(accepts_by_next) X(lookarounds) X(starts) X(whole_start) \
    X(rule_sets) X(after)

/* The attributes of a rule. Rule 0 stands for no match. An action is a name and an argument. */
#define RULE_FIELDS(X) X(kind) X(actions)

/* The kinds that are made here. They are found by name, so their order means nothing. */
#define KINDS(X) X(ERROR) X(INDENT) X(DEDENT)

/* The first states. The second is as dead as the first, and the accept before it does not hold. */
#define STATES(X) X(DEAD) X(SLOW)

/* The DFA's first entries come in these groups, each with one entry for each set of rules. */
#define ENTRIES(X) X(whole) X(nonempty)

/* The actions that are carried out here. A rule with any other goes to the slow path in Python. */
#define ACTIONS(X) \
    X(skip) X(more) X(error) X(newline) X(capture) X(push) X(pop) X(goto) \
    X(keep) X(give_back) X(keep_match)

/* The attributes of the argument of `cursor`. */
#define LEXER_FIELDS(X) \
    X(position) X(size) X(final) X(limit) X(strict) X(skipped) X(steered) X(mode) X(after) \
    X(room) X(in_line) X(margin) X(level)

/* The attributes of its other argument, unless that is None. */
#define CONVERTER_FIELDS(X) X(functions) X(recover)

/* The moments for which a cursor can tell its state. */
#define MOMENTS(X) X(BEFORE_LAST_TOKEN) X(AFTER_LAST_TOKEN) X(END_OF_TURN)

/* The attributes of Lookahead, and the methods that it needs from its subclass. */
#define LOOKAHEAD_FIELDS(X) \
    X(_tokens, T_OBJECT) X(_ahead, T_OBJECT) X(_undo, T_OBJECT) X(_kinds, T_OBJECT) \
    X(_position, T_PYSSIZET) X(_is_running, T_BOOL)
#define LOOKAHEAD_CALLS(X) X(_stop) X(_mismatch)

/* The attributes of a block, in the order of its arguments. The last may be left out. */
#define BLOCK_FIELDS(X) \
    X(text, T_OBJECT_EX) X(base, T_PYSSIZET) X(line, T_PYSSIZET) X(column, T_PYSSIZET) \
    X(filename, T_OBJECT)

/* The attributes of a token, beside `_block`, `value`, `skipped` and its places. */
#define TOKEN_FIELDS(X) \
    X(kind, T_OBJECT_EX) X(text, T_OBJECT_EX) X(_detail, T_OBJECT) X(_at, T_PYSSIZET)

/* A token's last match, in the order of its `_detail`. */
#define DETAIL(X) X(rule) X(at) X(stop) X(state)

/* The types of move in the NFA for captures. A move is its type's number, a test, a state, slots. */
#define CAPTURE_MOVES(X) X(step) X(guard) X(jump) X(lookaround)

/* The methods of each type: the type, a name, how it is called, its parameters, what it gives. */
#define LOOP_METHODS(X) \
    X(loop, token_type, METH_O, "base, /", "The class of this loop's tokens.") \
    X(loop, matcher, METH_O, "block, /", "Start on a block.") \
    X(loop, whole_rule, METH_O, "text, /", "The rule that matches a whole text, or 0.") \
    X(loop, accepts, METH_O, "text, /", "Whether a rule that is no error matches a whole text.") \
    X(loop, link_captures, METH_VARARGS, "states, groups, slots, /", \
      "Take the moves by state, and by rule its first state and each name with its first slot.") \
    X(loop, groupdict, METH_FASTCALL, "rule, text, start, end, default, /", \
      "The text of each capture in a match. None if that is left to Python.") \
    X(loop, spans, METH_FASTCALL, "rule, text, start, end, /", "Likewise, their starts and ends.") \
    X(loop, recognize_column, METH_VARARGS, "buffers, width, first, kinds, /", \
      "Write the number of its kind for each accepted text of an Arrow array.")

#define LOOP_ATTRIBUTES(X) X(Block) X(Lookahead) X(is_direct)

#define BLOCK_METHODS(X) X(block, locate, METH_O, "offset, /", "The line and the column.")

#define MATCHER_ATTRIBUTES(X) X(block, T_OBJECT_EX) X(steps, T_PYSSIZET)

#define MATCHER_METHODS(X) \
    X(matcher, cursor, METH_VARARGS, "start, converter, /", "Go on from a lexer's state.")

#define CURSOR_METHODS(X) \
    X(cursor, fill, METH_VARARGS, "kinds, starts, ends, /", \
      "Append all tokens to arrays that no one else holds, if they allow it.") \
    X(cursor, state, METH_O, "moment, /", "What has changed since the start of this turn.") \
    X(cursor, modes, METH_O, "moment, /", "The names of the top mode and those pushed in this turn.")

#define LOOKAHEAD_METHODS(X) \
    X(lookahead, peek, METH_NOARGS, "/", \
      "The token that `next` would give, or None at the end. Nothing changes.") \
    X(lookahead, at, METH_FASTCALL, "/, *kinds", "Whether the next token has one of these kinds.") \
    X(lookahead, accept, METH_FASTCALL, "/, *kinds", \
      "Take the next token if it has one of these kinds. Otherwise give None.") \
    X(lookahead, expect, METH_FASTCALL, "/, *kinds", \
      "Take the next token if it has one of these kinds. Otherwise raise LexError there.")

/* clang-format on */
#endif
