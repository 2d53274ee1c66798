/* Finds tokens and carries out their actions. Nothing here touches a Python object, so it may run
 * without the GIL. Whatever it does not know how to do, it leaves undone for the slow path. */
#include "native.h"

enum {
    STEPS = 1 << 16
}; /* After so many, `find` returns even with no token, so that signals are seen. */
enum { HAND_OVER = -3, JOINED = -2, DROPPED = -1 }; /* Results of `step` other than a kind. */

static int is_blank(const Text *text, Py_ssize_t at)
{
    Py_UCS4 character = PyUnicode_READ(text->width, text->data, at);
    return character == ' ' || character == '\t' || character == '\f';
}

/* The width of the blanks that end a token and follow it, or -1 if their end is not in sight. */
static Py_ssize_t measure(Matcher *m, Py_ssize_t start, Py_ssize_t end)
{
    const Text *text = &m->block->view;
    Py_ssize_t at = end;
    while (at > start && is_blank(text, at - 1)) {
        at--;
    }
    if (at == start) {
        at = end;
    }
    for (Py_ssize_t width = 0, stop = Py_MIN(m->stop, end + 256); at < stop; at++) {
        Py_UCS4 character = PyUnicode_READ(text->width, text->data, at);
        if (character == ' ') {
            width++;
        } else if (character == '\t') {
            width = width / 8 * 8 + 8;
        } else if (character == '\f') {
            width = 0;
        } else {
            return width;
        }
    }
    return -1;
}

/* One INDENT or DEDENT on the way to the margin. */
static int change_level(Scan *s)
{
    if (s->margin > s->levels[s->level]) {
        if (s->level + 1 == DEPTH) {
            return HAND_OVER;
        }
        s->levels[++s->level] = s->margin;
        return s->matcher->loop->own_kinds[KIND_INDENT];
    }
    if (!s->level || s->margin > s->levels[s->level - 1]) {
        return HAND_OVER;
    }
    s->level--;
    s->least_level = Py_MIN(s->least_level, s->level);
    return s->matcher->loop->own_kinds[KIND_DEDENT];
}

/* Whether this scan has the modes that a match needs. An empty one counts by its own rules. */
static inline int can_change_modes(const Scan *s, const Rule *rule, int is_empty)
{
    if (is_empty && (!rule->changes || rule->pops > s->depth)) {
        return 0;
    }
    for (int at = 0, depth = s->depth; at < rule->changes; at++) {
        depth += (rule->change[at].action == DO_push) - (rule->change[at].action == DO_pop);
        if (depth < 0 || depth > Py_MIN(DEPTH, s->room)) {
            return 0;
        }
    }
    return 1;
}

static inline void change_modes(Scan *s, const Rule *rule, Py_ssize_t start, Py_ssize_t end)
{
    for (int at = 0; at < rule->changes; at++) {
        int action = rule->change[at].action;
        if (action == DO_push) {
            s->stack[s->depth++] = (Pushed){s->mode, start, end};
        }
        s->mode = action == DO_pop ? s->stack[--s->depth].below : rule->change[at].mode;
        s->least_depth = Py_MIN(s->least_depth, s->depth);
    }
}

/* After `more`, no match may be empty. */
static inline int entry_after(const Scan *s, Py_ssize_t after)
{
    return entry_of(s->matcher->loop, s->start < s->position ? ENTRY_nonempty : ENTRY_whole,
                    after + s->mode);
}

static inline int entry_now(const Scan *s)
{
    return entry_after(s, s->after);
}

/* Where a match ends under `keep`. -1 if it keeps nothing, since Python watches for circles. */
NOT_INLINED Py_ssize_t kept_end(Scan *s, const Rule *rule, Py_ssize_t end)
{
    Py_ssize_t kept = rule->cut == DO_keep ? s->position + rule->by : end - rule->by;
    Match match;
    if (rule->cut == DO_keep_match) {
        kept = run_dfa(s->matcher, rule->by, s->position, 0, &match) ? -1 : match.end;
    }
    /* A long tail is going to be read again, and so must be in the memo. */
    if (kept <= s->position
        || (end - kept > STRIDE && longest_match(s->matcher, entry_now(s), s->position, &match))) {
        return -1;
    }
    return Py_MIN(kept, end);
}

/* Extend a failed match over the positions at which no rule matches. */
static int recover(Scan *s, Match *failed)
{
    Matcher *m = s->matcher;
    Match next = {0, 0, 0, 0};
    if (s->strict || s->position == m->stop) {
        return -1;
    }
    /* The message tells of the entry that has no empty matches. */
    Py_ssize_t codes = m->loop->end_code + 1, rule_set = s->after + s->mode;
    Py_ssize_t entry = entry_of(m->loop, ENTRY_nonempty, rule_set);
    const Row *const *starts = m->loop->starts;
    if ((m->loop->looks_behind || starts[entry * codes] != starts[rule_set * codes])
        && (run_dfa(m, (int)entry, s->position, 0, failed) || failed->rule)) {
        return -1;
    }
    const int after_error = entry_after(s, m->loop->after[m->loop->own_kinds[KIND_ERROR]]);
    for (failed->end = s->position + 1; failed->end < m->stop; failed->end++) {
        if (longest_match(m, after_error, failed->end, &next)) {
            return -1;
        }
        if (next.rule) { /* Python knows if an empty match counts, and one that a hook guards. */
            return next.end == failed->end || m->loop->rules[next.rule].effort == EFFORT_SLOW ? -1
                                                                                              : 0;
        }
    }
    return m->final ? 0 : -1;
}

/* Take the next match, which is known if it has a rule. The token is from the old `start` to the
 * new one. An INDENT or DEDENT is empty, and the match is taken again after it. */
SPECIALISED int step(Scan *s, Match match, Detail *detail)
{
    Matcher *m = s->matcher;
    if (!match.rule && longest_match(m, entry_now(s), s->position, &match)) {
        return HAND_OVER;
    }
    if (!match.rule && recover(s, &match)) {
        return HAND_OVER;
    }
    const Rule *rule = &m->loop->rules[match.rule];
    int failed = !match.rule || rule->fails, skip = rule->skips && !failed;
    int is_empty = match.end == s->position;
    if (rule->effort == EFFORT_SLOW || (failed && s->strict)
        || (is_empty && (failed || match.end == m->stop)) || !can_change_modes(s, rule, is_empty)) {
        return HAND_OVER;
    }
    const Py_ssize_t end = rule->keeps ? kept_end(s, rule, match.end) : match.end;
    if (end < 0) {
        return HAND_OVER;
    }
    if (rule->joins && !failed) {
        if (end == m->stop) {
            return HAND_OVER; /* Python must know the last piece. */
        }
        change_modes(s, rule, s->start, end);
        s->position = end;
        return JOINED;
    }
    if (rule->ends_line && !failed) {
        Py_ssize_t width = measure(m, s->start, end);
        if (width < 0) {
            return HAND_OVER;
        }
        skip |= s->margin != IN_LINE;
        s->margin = width;
    } else if (s->margin != IN_LINE && !skip) {
        if (s->margin != s->levels[s->level]) {
            return change_level(s);
        }
        s->margin = IN_LINE;
    }
    if (failed || rule->captures || s->start < s->position) {
        *detail =
            (Detail){match.rule, s->position, match.rule ? match.end : match.stop, match.state};
    }
    change_modes(s, rule, s->start, end);
    s->start = s->position = end;
    if (skip) {
        return s->skipped ? rule->kind | IS_SKIPPED : DROPPED;
    }
    int kind = failed ? m->loop->own_kinds[KIND_ERROR] : rule->kind;
    s->after = m->loop->after[kind];
    return kind;
}

/* The first row for the token after a plain one that has ended in a row. */
SPECIALISED const Row *row_after(Scan *s, const Row *row, int width, const Stretch *t)
{
    if (row->after >= 0) {
        s->after = row->after;
    }
    return first_row(t->loop, t->data, width, (int)(s->after + s->mode), t->at);
}

static inline int situation_of(const Scan *s)
{
    return s->start < s->position ? AFTER_MORE
                                  : s->skipped + (s->margin == IN_LINE ? 0 : AT_LINE_START);
}

/* Take tokens that end where their last character matched and at most change the mode, up to one
 * that is otherwise. That one's match is given if it ends so too. */
SPECIALISED int take_plain(Scan *s, int width, int is_direct, Columns out, int count, int capacity,
                           Match *other)
{
    const Loop *loop = s->matcher->loop;
    const void *data = s->matcher->block->view.data;
    const Py_ssize_t stop = Py_MIN(s->matcher->stop, s->position + REACH);
    const int situation = situation_of(s);
    Stretch t = {loop, data, s->position, s->position, stop, out, count, capacity};
    const Row *first = first_row(loop, data, width, entry_now(s), t.at), *row;
    while (LIKELY(row = is_direct ? walk_directly(&t, width, (int)(s->after + s->mode))
                                  : walk(loop, data, width, first, &t.at, stop))) {
        int yields = row->yields[situation];
        if (!LIKELY(yields < CHANGES_MODE)) {
            if (yields == NOT_PLAIN || s->is_watched
                || !can_change_modes(s, &loop->rules[row->accept], t.at == t.start)) {
                *other = (Match){t.at, t.at, row->accept < loop->rule_count ? row->accept : 0, 0};
                break;
            }
            change_modes(s, &loop->rules[row->accept], t.start, t.at);
            first = row_after(s, row, width, &t);
            yields -= CHANGES_MODE;
        } else if (!LIKELY(!loop->looks_back)) {
            first = row_after(s, row, width, &t);
        }
        if (!end_token(&t, row->kind, yields)) {
            break;
        }
    }
    s->matcher->steps += t.at - s->position;
    if (t.start > s->position) {
        s->start = s->position = t.start;
    }
    return t.count;
}

/* Each of these is a function of its own, so that its loop has all the registers. */
#define TAKE_PLAIN(name, width, is_direct)                                                         \
    NOT_INLINED int name(Scan *s, Columns out, int count, int capacity, Match *other)              \
    {                                                                                              \
        return take_plain(s, width, is_direct, out, count, capacity, other);                       \
    }
TAKE_PLAIN(take_1, 1, 0)
TAKE_PLAIN(take_2, 2, 0)
TAKE_PLAIN(take_4, 4, 0)
TAKE_PLAIN(take_directly_1, 1, 1)
TAKE_PLAIN(take_directly_2, 2, 1)
TAKE_PLAIN(take_directly_4, 4, 1)

typedef int TakePlain(Scan *s, Columns out, int count, int capacity, Match *other);

/* Find up to `capacity` tokens. */
INTERNAL int find(Scan *s, Columns out, int capacity)
{
    static TakePlain *const loops[][3] = {{take_1, take_2, take_4},
                                          {take_directly_1, take_directly_2, take_directly_4}};
    const int is_direct = s->matcher->loop->is_direct, width = s->matcher->block->view.width;
    int count = 0;
    const Py_ssize_t reach = s->position + REACH;
    s->matcher->interrupted = 0;
    for (int steps = 0; count < capacity && !s->stopped && steps < STEPS && s->position < reach;
         steps++) {
        /* A direct walk knows only the usual situation. */
        TakePlain *take = loops[is_direct && !situation_of(s)][width / 2];
        Match match = s->waiting;
        Detail detail = {-1, 0, 0, 0};
        s->waiting.rule = 0;
        if (!match.rule && s->position >= s->matcher->memo_end
            && (count = take(s, out, count, capacity, &match)) == capacity) {
            break;
        }
        if (s->is_watched) { /* A step may change the state, so its token is found alone. */
            if (count) {
                s->waiting = match;
                break;
            }
            capacity = 1;
        }
        Py_ssize_t start = s->start;
        int kind = step(s, match, &detail);
        if (s->matcher->interrupted) {
            break;
        }
        s->stopped = kind == HAND_OVER;
        if (kind < 0) {
            continue;
        }
        if (detail.rule >= 0 && out.details) {
            out.details[count] = detail;
            kind |= HAS_DETAIL;
        }
        out.kinds[count] = kind;
        out.starts[count] = (uint32_t)start;
        out.ends[count++] = (uint32_t)s->start;
    }
    return count;
}
