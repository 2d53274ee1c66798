/* Recognizing many short texts in UTF-8, several at a time. */
#ifndef LEXGEN_BYTE_DFA_H
#define LEXGEN_BYTE_DFA_H

#include "native.h"

/* The DFA for whole texts, with a move for each byte and no test for the dead state. What does not
 * fit, which is a character beyond ASCII or one state too many, leads to the state BEYOND. */
enum { DEAD, BEYOND, START, BYTE_STATES = 256 };

typedef struct {
    uint8_t next[BYTE_STATES][256];
    int32_t kinds[BYTE_STATES];
    const Row *rows[BYTE_STATES];
    int count;
} ByteDfa;

static inline int32_t kind_of(const Loop *loop, const Row *row)
{
    return row && row->valid ? loop->rules[row->final].kind : loop->own_kinds[KIND_ERROR];
}

static inline uint8_t byte_state(ByteDfa *dfa, const Row *row)
{
    if (!row) {
        return DEAD;
    }
    for (int state = START; state < dfa->count; state++) {
        if (dfa->rows[state] == row) {
            return (uint8_t)state;
        }
    }
    if (dfa->count == BYTE_STATES) {
        return BEYOND;
    }
    dfa->rows[dfa->count] = row;
    return (uint8_t)dfa->count++;
}

static inline void fill_byte_dfa(const Loop *loop, ByteDfa *dfa)
{
    memset(dfa->next[DEAD], DEAD, 256);
    memset(dfa->next[BEYOND], BEYOND, 256);
    dfa->kinds[DEAD] = kind_of(loop, NULL);
    dfa->count = START;
    byte_state(dfa, loop->whole_start);
    for (int state = START; state < dfa->count; state++) {
        const Row *row = dfa->rows[state];
        dfa->kinds[state] = kind_of(loop, row);
        memset(dfa->next[state], BEYOND, 256);
        for (int byte = 0; byte < (loop->binary ? 256 : 128); byte++) {
            dfa->next[state][byte] = byte_state(dfa, row->next[loop->codes[byte]]);
        }
    }
}

/* The row after some UTF-8, or NULL if it dies. */
static inline const Row *read_utf8(const Loop *loop, const uint8_t *at, const uint8_t *end)
{
    const Row *row = loop->whole_start;
    while (row && at < end) {
        Py_UCS4 character = *at++;
        if (!LIKELY(character < 0x80 || loop->binary)) {
            int more = character >= 0xF0 ? 3 : character >= 0xE0 ? 2 : 1;
            if (character < 0xC0 || more > end - at) {
                return NULL;
            }
            for (character &= 0x3F >> more; more; more--) {
                character = character << 6 | (*at++ & 0x3F);
            }
            character = Py_MIN(character, loop->last);
        }
        row = row->next[loop->codes[character]];
    }
    return row;
}

enum { LANES = 8, HEAD = 12 };

typedef struct {
    const uint8_t *text; /* At least HEAD bytes may be read here. */
    int64_t size;
} Cell;

/* Loops that end with their texts are mispredicted once for each, which costs more than a short
 * text does. So all take HEAD steps together, and then the state at each one's end is picked. */
static inline void recognize_cells(const Loop *loop, const ByteDfa *dfa, const Cell *cells,
                                   int32_t *kinds)
{
    uint8_t states[HEAD + 1][LANES];
    memset(states[0], START, LANES);
    for (int at = 0; at < HEAD; at++) {
        for (int lane = 0; lane < LANES; lane++) {
            states[at + 1][lane] = dfa->next[states[at][lane]][cells[lane].text[at]];
        }
    }
    for (int lane = 0; lane < LANES; lane++) {
        const Cell cell = cells[lane];
        size_t state = states[Py_MIN(cell.size, HEAD)][lane];
        for (int64_t at = HEAD; at < cell.size; at++) {
            state = dfa->next[state][cell.text[at]];
        }
        kinds[lane] = LIKELY(state != BEYOND)
                          ? dfa->kinds[state]
                          : kind_of(loop, read_utf8(loop, cell.text, cell.text + cell.size));
    }
}

#endif
