#include "value/markers.h"

#include "base/ascii.h"

// Returns the size of the whitespace character or direction mark at `p`, or 0.
static HOT uint32_t get_blank_size(const uint8_t *p, uint32_t available_size) {
    if (*p < 0x80)
        return is_space(*p);
    if (available_size >= 2 && ((p[0] == 0xC2 && p[1] == 0xA0) || (p[0] == 0xD8 && p[1] == 0x9C)))
        return 2;
    if (available_size < 3 || (p[0] != 0xE2 && p[0] != 0xE3))
        return 0;
    uint32_t c = (p[0] & 0xFu) << 12 | (p[1] & 0x3Fu) << 6 | (p[2] & 0x3F);
    bool is_blank = c <= 0x200F || (c >= 0x202A && c <= 0x202F) || c == 0x205F || c == 0x2060 ||
                    (c >= 0x2066 && c <= 0x2069) || c == 0x3000;
    return is_blank ? 3 : 0;
}

HOT Span skip_blanks(Span text) {
    for (uint32_t size;
         text.start < text.end && (size = get_blank_size(text.start, get_span_length(text)));)
        text.start += size;
    return text;
}

static HOT Span trim_trailing_blanks(Span text) {
    while (text.start < text.end) {
        const uint8_t *last = text.end - 1;
        while (last > text.start && (*last & 0xC0) == 0x80)
            last--;
        if (!get_blank_size(last, (uint32_t)(text.end - last)))
            break;
        text.end = last;
    }
    return text;
}

HOT Span trim_blanks(Span text) {
    return trim_trailing_blanks(skip_blanks(text));
}

// Whether `text`, the content of brackets, is a label such as "12", "a" or "note 3".
static bool is_footnote_label(Span text) {
    const uint8_t *p = text.start;
    while (p < text.end && is_alpha(*p))
        p++;
    if (p == text.end)
        return get_span_length(text) - 1 < 2;
    p += p > text.start && *p == ' ';
    const uint8_t *digits = p;
    while (p < text.end && is_digit(*p))
        p++;
    return p == text.end && (uint32_t)(p - digits) - 1 < 3;
}

static COLD uint32_t get_trailing_mark_size(Span text) {
    enum { MAX_BRACKET_SIZE = 12 };
    uint32_t length = get_span_length(text);
    if (text.end[-1] == '*')
        return 1;
    if (text.end[-1] != ']')
        return length >= 3 && is_listed_word((Span){text.end - 3, text.end}, "†|‡|") ? 3 : 0;
    for (uint32_t size = 2; size <= min_u32(length, MAX_BRACKET_SIZE); size++)
        if (*(text.end - size) == '[')
            return is_footnote_label((Span){text.end - size + 1, text.end - 1}) ? size : 0;
    return 0;
}

HOT Span trim_footnote_marks(Span text) {
    while (text.start < text.end) {
        uint8_t last = text.end[-1];
        bool may_be_mark = last == '*' || last == ']' || last == 0xA0 || last == 0xA1;
        uint32_t size = may_be_mark ? get_trailing_mark_size(text) : 0;
        if (!size)
            break;
        text = trim_trailing_blanks((Span){text.start, text.end - size});
    }
    return text;
}

// Returns the size of the sort arrow or footnote sign with which `text` ends, or 0.
static uint32_t get_name_mark_size(Span text) {
    if (text.end[-1] == '*')
        return get_span_length(text) > 1;
    bool is_mark =
        get_span_length(text) > 3 && text.end[-3] == 0xE2 && // as in each of the marks
        is_listed_word((Span){text.end - 3, text.end}, "▲|▼|△|▽|▴|▾|▵|▿|↑|↓|↕|⇅|⇵|⇑|⇓|⬆|⬇|⬍|†|‡|");
    return is_mark ? 3 : 0;
}

Span trim_name_marks(Span text) {
    for (uint32_t size; !span_is_empty(text) && (size = get_name_mark_size(text));)
        text = trim_spaces((Span){text.start, text.end - size});
    return text;
}

COLD bool is_listed_word(Span text, const char *words) {
    for (const uint8_t *p = (const uint8_t *)words; *p; p++) {
        const uint8_t *actual = text.start;
        for (; actual < text.end && *p != '|' && to_lower(*actual) == *p; p++)
            actual++;
        if (actual == text.end && *p == '|')
            return true;
        while (*p != '|')
            p++;
    }
    return false;
}

// Whether `text` is not empty and consists of dashes.
static bool is_dash_run(Span text) {
    const uint8_t *p = text.start;
    while (p < text.end) {
        if (*p == '-')
            p++;
        else if (text.end - p >= 3 && *p >= 0xE2 &&
                 is_listed_word((Span){p, p + 3}, "—|–|−|‐|‑|‒|―|─|－|"))
            p += 3;
        else
            return false;
    }
    return p > text.start;
}

bool is_missing_marker(Span text, bool is_lenient) {
    enum { MAX_MARKER_SIZE = 14 };
    if (get_span_length(text) - 1 >= MAX_MARKER_SIZE)
        return false;
    return is_dash_run(text) || is_listed_word(text, "nan|na|n/a|<na>|#n/a|null|none|") ||
           (is_lenient &&
            is_listed_word(text,
                           "?|??|???|.|..|...|…|tba|tbd|tbc|t.b.a.|t.b.d.|t.b.c.|n.a.|n.a|"
                           "n. a.|n/a.|(na)|(n/a)|n.d.|n/d|nm|n/m|n.m.|k.a.|k. a.|nat|unknown|"
                           "unk|unk.|missing|no data|not available|not applicable|"
                           ":|#div/0!|#value!|#num!|#ref!|#name?|#null!|"));
}
