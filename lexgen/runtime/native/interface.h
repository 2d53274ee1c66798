/* All that passes between a generated module and this extension. The method tables are made from
 * these lists, so nothing can be offered that is not named here.
 *
 * People commit their modules, and those load whichever extension is installed. So a change needs a
 * new FORMAT, which the generator reads from here. A module of another format runs in Python.
 */
#ifndef LEXGEN_INTERFACE_H
#define LEXGEN_INTERFACE_H

#define FORMAT 5

/* clang-format off */

/* The keyword arguments of Loop(). The module's tables say what each holds. */
#define TABLES(X) \
    X(format) X(binary) X(kinds) X(rules) X(modes) X(range_starts) X(range_codes) X(end_code) \
    X(moves) X(accepts) X(accepts_by_next) X(lookarounds) X(starts) X(whole_start) \
    X(rule_sets) X(after)

/* The attributes of a rule. Rule 0 stands for no match. An action is a name and an argument. */
#define RULE_FIELDS(X) X(kind) X(effort) X(actions)

/* How much a rule asks of a path, as emit/traits.py has decided. The last is left to Python. */
#define EFFORTS(X) X(PLAIN) X(MODAL) X(COMMON) X(COMPILED) X(SLOW)

/* The kinds that are made here. They are found by name, so their order means nothing. */
#define KINDS(X) X(ERROR) X(INDENT) X(DEDENT)

/* The first states. The second is as dead as the first, and the accept before it does not hold. */
#define STATES(X) X(DEAD) X(SLOW)

/* The DFA's first entries come in these groups, each with one entry for each set of rules. */
#define ENTRIES(X) X(whole) X(nonempty)

/* The actions that are carried out here. A rule with any other must be a slow one. */
#define ACTIONS(X) \
    X(skip) X(more) X(error) X(newline) X(capture) X(push) X(pop) X(goto) \
    X(keep) X(give_back) X(keep_match)

/* The fields of a state that are read and written here. Any after them are kept as they are. */
#define STATE_FIELDS(X) X(mode) X(stack) X(after) X(margin) X(level) X(joined)
#define FRAME_FIELDS(X) X(mode) X(start) X(end) X(depth) X(below)
#define LEVEL_FIELDS(X) X(width) X(closer) X(below)

/* The options of a cursor, in their order, each with its letter for PyArg_ParseTuple. */
#define CURSOR_OPTIONS(X) \
    X(size, n) X(final, p) X(limit, n) X(strict, p) X(skipped, p) X(is_watched, p)

/* What a cursor assigns and calls of its lexer, and reads of its converter, unless that is None. */
#define LEXER_NAMES(X) X(state) X(move)
#define CONVERTER_FIELDS(X) X(functions) X(recover)

/* The attributes of a place. */
#define PLACE_FIELDS(X) \
    X(owner, T_OBJECT_EX) X(position, T_PYSSIZET) X(state, T_OBJECT_EX) \
    X(previous, T_OBJECT_EX) X(token, T_OBJECT_EX) X(rest, T_OBJECT_EX) X(trivia, T_OBJECT_EX)

/* The attributes of Lookahead, and the methods that it needs from its subclass. */
#define LOOKAHEAD_FIELDS(X) \
    X(_place, T_OBJECT_EX) X(_kinds, T_OBJECT) X(_finder, T_OBJECT) X(_tip, T_OBJECT) \
    X(_cursor, T_OBJECT) X(_memo_end, T_PYSSIZET) X(_is_running, T_BOOL)
#define LOOKAHEAD_CALLS(X) X(_find) X(_fail) X(_mismatch)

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
#define CAPTURE_MOVES(X) X(step) X(look) X(jump) X(lookaround)

/* The methods of each type: the type, a name, how it is called, its parameters, what it gives. */
#define LOOP_METHODS(X) \
    X(loop, token_type, METH_O, "base, /", "The class of this loop's tokens.") \
    X(loop, link_state, METH_VARARGS, "state, frame, level, depth, /", \
      "Take the types that a state is made of, and how deep modes may nest.") \
    X(loop, matcher, METH_O, "block, /", "Start on a block.") \
    X(loop, whole_rule, METH_O, "text, /", "The rule that matches a whole text, or 0.") \
    X(loop, accepts, METH_O, "text, /", "Whether a rule that is no error matches a whole text.") \
    X(loop, link_captures, METH_VARARGS, "states, groups, slots, /", \
      "Take the moves by state, and by rule its first state and each name with its first slot.") \
    X(loop, groupdict, METH_FASTCALL, "rule, text, start, end, default, /", \
      "The text of each capture in a match. None if that is left to Python.") \
    X(loop, spans, METH_FASTCALL, "rule, text, start, end, /", "Likewise, their starts and ends.") \
    X(loop, recognize_texts, METH_VARARGS, "texts, kinds, /", \
      "Write the number of its kind for each accepted text. False if one has another type.") \
    X(loop, recognize_column, METH_VARARGS, "buffers, width, first, kinds, /", \
      "Write the number of its kind for each accepted text of an Arrow array.")

#define LOOP_ATTRIBUTES(X) X(Block) X(Lookahead) X(Place) X(is_direct)

#define BLOCK_METHODS(X) X(block, locate, METH_O, "offset, /", "The line and the column.")

#define MATCHER_ATTRIBUTES(X) X(block, T_OBJECT_EX) X(steps, T_PYSSIZET)

#define MATCHER_METHODS(X) \
    X(matcher, cursor, METH_VARARGS, "lexer, position, state, options, converter, /", \
      "A turn of a lexer.")

#define CURSOR_METHODS(X) \
    X(cursor, fill, METH_VARARGS, "kinds, starts, ends, /", \
      "Append the tokens to arrays that no one else holds, if they allow it.")

#define PLACE_METHODS(X) X(place, __deepcopy__, METH_O, "memo, /", "The place itself.")

#define LOOKAHEAD_METHODS(X) \
    X(lookahead, peek, METH_FASTCALL | METH_KEYWORDS, "/, ahead=0", \
      "The token so many after the next one, or None past the end. Nothing changes.") \
    X(lookahead, mark, METH_NOARGS, "/", "A value for this place, which `reset` takes.") \
    X(lookahead, reset, METH_O, "mark, /", \
      "Go to a mark. The same tokens come again, and are not found again.") \
    X(lookahead, at, METH_FASTCALL, "/, *kinds", "Whether the next token has one of these kinds.") \
    X(lookahead, accept, METH_FASTCALL, "/, *kinds", \
      "Take the next token if it has one of these kinds. Otherwise give None.") \
    X(lookahead, expect, METH_FASTCALL | METH_KEYWORDS, "/, *kinds, what=None", \
      "Take the next token if it has one of these kinds. Otherwise raise UnexpectedToken.")

/* clang-format on */
#endif
