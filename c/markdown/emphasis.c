#include "markdown/emphasis.h"

#include "base/output.h"
#include "markdown/characters.h"

typedef enum {
    FLANKING_INVALID,
    FLANKING_AMBIGUOUS, // the run may be able to both open and close
    FLANKING_UNAMBIGUOUS,
} Flanking;

typedef struct {
    const Delimiter *delimiters;
    uint32_t count;
    Span text;
} InlineRun;

static bool uses_asterisks(InlineKind kind) {
    return kind == INLINE_STRONG || kind == INLINE_EMPHASIS;
}

// Returns the possible classes of the character next to the run that contains delimiter `index`.
// `step` is 1 for the following character and -1 for the preceding one.
static uint32_t classify_neighbor(const InlineRun *run, uint32_t index, int step) {
    const Delimiter *delimiter = &run->delimiters[index];
    uint32_t classes = 0;
    for (index += step; index < run->count; index += step) {
        const Delimiter *other = &run->delimiters[index];
        if (other->offset != delimiter->offset)
            break;
        if (other->kind >= INLINE_CODE)
            return CLASS_PUNCTUATION;
        if (other->kind && uses_asterisks(other->kind) != uses_asterisks(delimiter->kind))
            classes = CLASS_PUNCTUATION; // unless it is omitted later
    }
    const uint8_t *p = output.text.items + delimiter->offset;
    if (p == (step > 0 ? run->text.end : run->text.start))
        return classes | CLASS_WHITESPACE;
    return classes | classify_character(step > 0 ? p : find_previous_character(p));
}

// `inward_step` is 1 for an opening delimiter and -1 for a closing one.
static Flanking get_flanking(const InlineRun *run, uint32_t index, int inward_step) {
    uint32_t inner = classify_neighbor(run, index, inward_step);
    uint32_t outer = classify_neighbor(run, index, -inward_step);
    if (inner != CLASS_WORD && outer & CLASS_WORD)
        return FLANKING_INVALID;
    bool is_unambiguous =
        outer == CLASS_WHITESPACE || (inner == CLASS_WORD && !(outer & CLASS_WORD));
    return is_unambiguous ? FLANKING_UNAMBIGUOUS : FLANKING_AMBIGUOUS;
}

void omit_unparsable_emphasis(Delimiter *delimiters, uint32_t count, Span text) {
    InlineRun run = {delimiters, count, text};
    // The last kept pair of each delimiter character that is not inside another such pair.
    struct {
        uint32_t end_index, end_offset;
        Flanking flanking;
    } outer_pairs[2] = {0};
    for (uint32_t i = 0; i < count; i++) {
        Delimiter *opening = &delimiters[i], *closing = &delimiters[opening->partner_index];
        if (!opening->kind || opening->kind >= INLINE_CODE || closing < opening)
            continue;
        Flanking flanking =
            min_u32(get_flanking(&run, i, 1), get_flanking(&run, opening->partner_index, -1));
        __auto_type outer = &outer_pairs[uses_asterisks(opening->kind)];
        bool is_nested = i < outer->end_index;
        bool is_adjacent = outer->end_index && outer->end_offset == opening->offset;
        if (is_nested ? min_u32(flanking, outer->flanking) < FLANKING_UNAMBIGUOUS
                      : is_adjacent || flanking == FLANKING_INVALID) {
            opening->kind = closing->kind = INLINE_NONE;
        } else if (!is_nested) {
            outer->end_index = opening->partner_index;
            outer->end_offset = closing->offset;
            outer->flanking = flanking;
        }
    }
}
