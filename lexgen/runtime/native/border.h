/* All that passes between a generated module and this extension. A change here needs a new FORMAT,
 * in runtime/extension.py too. */
#define FORMAT 2

/* The keyword arguments of Loop(). The module's tables say what each holds. */
#define TABLES(X) \
    X(format) X(binary) X(kinds) X(rules) X(modes) X(range_starts) X(range_codes) X(end_code) \
    X(moves) X(accepts) X(accepts_by_next) X(lookarounds) X(starts) X(whole_start)

/* The attributes that a new cursor reads from the Python lexer. */
#define LEXER_FIELDS(X) \
    X(position) X(size) X(final) X(limit) X(strict) X(skipped) X(steered) X(mode) X(room) \
    X(in_line) X(margin) X(level)

/* The attributes of a cursor that the Python lexer reads back, beside take_modes and take_levels. */
#define CURSOR_FIELDS(X) X(start) X(position) X(mode) X(in_line) X(margin)

/* The actions that are carried out here. A rule with any other goes to the slow path in Python. */
#define ACTIONS(X) X(skip) X(more) X(error) X(newline) X(capture) X(push) X(pop) X(goto)

/* A token's last match, in the order of its `_detail`. */
#define DETAIL(X) X(rule) X(at) X(stop) X(state)
