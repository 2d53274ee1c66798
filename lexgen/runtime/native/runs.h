/* Passing over the characters on which a state loops, sixteen at a time. */
#ifndef LEXGEN_RUNS_H
#define LEXGEN_RUNS_H

#include "types.h"

#if (defined(__SSE2__) || defined(_M_X64)) && !defined(LEXGEN_PORTABLE)
#include <emmintrin.h>
#define BITS_PER_LANE 1

/* Marks each of the next 16 characters that is in none of the ranges. */
SPECIALISED uint64_t exits(const Run *run, const void *data, int width)
{
    const __m128i *wide = data;
    __m128i x = _mm_loadu_si128(wide), outside = _mm_set1_epi8(-1);
    if (width == 2) {
        x = _mm_packus_epi16(x, _mm_loadu_si128(wide + 1));
    }
    if (width == 4) {
        x = _mm_packus_epi16(_mm_packs_epi32(x, _mm_loadu_si128(wide + 1)),
                             _mm_packs_epi32(_mm_loadu_si128(wide + 2), _mm_loadu_si128(wide + 3)));
    }
    for (int range = 0; range < RANGES; range++) {
        __m128i above = _mm_sub_epi8(x, _mm_loadu_si128((const void *)run->low[range]));
        above = _mm_subs_epu8(above, _mm_loadu_si128((const void *)run->span[range]));
        outside = _mm_min_epu8(outside, above);
    }
    return 0xFFFF ^ _mm_movemask_epi8(_mm_cmpeq_epi8(outside, _mm_setzero_si128()));
}

#elif defined(__ARM_NEON) && !defined(__ARM_BIG_ENDIAN) && !defined(LEXGEN_PORTABLE)
#include <arm_neon.h>
#define BITS_PER_LANE 4

SPECIALISED uint8x8_t narrowed(const void *data, int width, int at)
{
    const uint32_t *wide = (const uint32_t *)data + at;
    if (width == 2) {
        return vqmovn_u16(vld1q_u16((const uint16_t *)data + at));
    }
    return vqmovn_u16(vcombine_u16(vqmovn_u32(vld1q_u32(wide)), vqmovn_u32(vld1q_u32(wide + 4))));
}

SPECIALISED uint64_t exits(const Run *run, const void *data, int width)
{
    uint8x16_t outside = vdupq_n_u8(255), x;
    x = width == 1 ? vld1q_u8(data)
                   : vcombine_u8(narrowed(data, width, 0), narrowed(data, width, 8));
    for (int range = 0; range < RANGES; range++) {
        uint8x16_t above = vsubq_u8(x, vld1q_u8(run->low[range]));
        outside = vandq_u8(outside, vcgtq_u8(above, vld1q_u8(run->span[range])));
    }
    return vget_lane_u64(vreinterpret_u64_u8(vshrn_n_u16(vreinterpretq_u16_u8(outside), 4)), 0);
}
#endif

#if defined(BITS_PER_LANE) && defined(_MSC_VER)
#include <intrin.h>
static inline int lowest_bit(uint64_t bits)
{
    unsigned long index;
    _BitScanForward64(&index, bits);
    return (int)index;
}
#else
#define lowest_bit __builtin_ctzll
#endif

/* Pass over some of a run. The caller's table steps take the rest: with no vectors, all of it. */
SPECIALISED Py_ssize_t skip_run(const Run *run, const void *data, int width, Py_ssize_t at,
                                Py_ssize_t stop)
{
#ifdef BITS_PER_LANE
    for (; at + 16 <= stop; at += 16) {
        uint64_t marks = exits(run, (const char *)data + at * width, width);
        if (marks) {
            return at + (unsigned)lowest_bit(marks) / BITS_PER_LANE;
        }
    }
#else
    (void)run;
    (void)data;
    (void)width;
    (void)stop;
#endif
    return at;
}

#endif
