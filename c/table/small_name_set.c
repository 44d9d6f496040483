#include "table/small_name_set.h"

// Returns the last 8 bytes of `name`, or all bytes of a shorter name.
static HOT uint64_t load_suffix(Span name) {
    uint32_t length = get_span_length(name);
    return length >= 8 ? load_u64(name.end - 8)
                       : load_u64(name.start) & (((uint64_t)1 << length * 8) - 1);
}

// `a` and `b` have the same length.
static HOT bool has_same_bytes(Span a, Span b) {
    for (uint32_t i = 0; i + 8 < get_span_length(a); i += 8)
        if (load_u64(a.start + i) != load_u64(b.start + i))
            return false;
    return load_suffix(a) == load_suffix(b);
}

uint32_t small_name_set_add(SmallNameSet *set, Span name) {
    uint32_t length = get_span_length(name), count = set->list.count;
    uint32_t hash = (uint32_t)((load_suffix(name) + length) * 0x9E3779B97F4A7C15ull >> 32);
    uint64_t hash_bit = (uint64_t)1 << (hash >> 26);
    if (set->hash_bits & hash_bit) {
        const ListedName *list = set->list.items;
        for (uint32_t i = count; i--;)
            if (list[i].hash == hash && list[i].length == length &&
                has_same_bytes(name, small_name_set_get(set, i + 1)))
                return i + 1;
    }
    if (count == MAX_LISTED_NAME_COUNT)
        return count + name_set_add(&set->overflow, name);
    set->hash_bits |= hash_bit;
    *PUSH(set->list) = (ListedName){set->bytes.count, length, hash};
    copy_blocks(buffer_reserve(&set->bytes, length), name.start, length);
    set->bytes.count += length;
    return count + 1;
}
