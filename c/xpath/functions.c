#include "xpath/functions.h"

#include "base/substring.h"
#include "dom/element.h"
#include "xpath/nodes.h"
#include "xpath/numbers.h"
#include "xpath/order.h"
#include "xpath/strings.h"

static XPATH_FUNCTION(xpath_count) {
    arguments->value.number = arguments->value.nodes.count;
}

// A separate vector, because the argument's slot is in use until all IDs are resolved.
static CALL_STATE Items id_matches;

static COLD void collect_id_matches(Span ids) {
    for (Span id; !span_is_empty(id = consume_xml_word(&ids));) {
        NodeId element = find_element_by_id(id);
        if (element)
            *PUSH(id_matches) = (Item){element, 0};
    }
}

static COLD void store_id_matches(Slot *slot) {
    sort_in_document_order(&id_matches);
    SWAP(slot->items, id_matches);
    id_matches.count = 0;
    slot->value.nodes = as_node_set(&slot->items);
}

XPATH_FUNCTION(xpath_id_of_string) {
    collect_id_matches(arguments->value.string);
    store_id_matches(arguments);
}

XPATH_FUNCTION(xpath_id_of_nodes) {
    NodeSet nodes = arguments->value.nodes;
    for (uint32_t i = 0; i < nodes.count; i++)
        collect_id_matches(get_string_value(nodes.items[i], &arguments->text));
    store_id_matches(arguments);
}

static ItemNames get_first_item_names(NodeSet nodes) {
    return get_item_names(nodes.count ? nodes.items[0] : (Item){0});
}

static COLD void store_string_copy(Slot *slot, Span string) {
    slot->text.count = 0;
    buffer_append(&slot->text, string);
    slot->value.string = buffer_slice_from(&slot->text, 0);
}

static XPATH_FUNCTION(xpath_local_name) {
    store_string_copy(arguments, get_first_item_names(arguments->value.nodes).local);
}

static XPATH_FUNCTION(xpath_namespace_uri) {
    store_string_copy(arguments, get_first_item_names(arguments->value.nodes).namespace_uri);
}

static XPATH_FUNCTION(xpath_name) {
    store_string_copy(arguments, get_first_item_names(arguments->value.nodes).qualified);
}

XPATH_FUNCTION(xpath_has_prefix) {
    Span name = get_item_names(*context->item).qualified;
    arguments->value.boolean = starts_with_ignore_case(name, arguments->value.string);
}

XPATH_FUNCTION(xpath_has_name) {
    Span name = get_item_names(*context->item).qualified;
    arguments->value.boolean = span_equals(name, arguments->value.string);
}

static XPATH_FUNCTION(xpath_not) {
    arguments->value.boolean = !arguments->value.boolean;
}

static XPATH_FUNCTION(xpath_true) {
    arguments->value.boolean = true;
}

static XPATH_FUNCTION(xpath_false) {
    arguments->value.boolean = false;
}

static XPATH_FUNCTION(xpath_lang) {
    Span requested = arguments->value.string, language;
    uint32_t length = get_span_length(requested);
    bool matches = find_xpath_language(context->item->node, &language) &&
                   (get_span_length(language) == length ||
                    (get_span_length(language) > length && language.start[length] == '-'));
    for (uint32_t i = 0; matches && i < length; i++)
        matches = to_lower(language.start[i]) == to_lower(requested.start[i]);
    arguments->value.boolean = matches;
}

static bool contains_word(Span words, Span expected) {
    for (const uint8_t *match; (match = find_substring(words, expected));) {
        const uint8_t *end = match + get_span_length(expected);
        if ((match == words.start || is_space(match[-1])) && (end == words.end || is_space(*end)))
            return true;
        for (words.start = match; words.start < words.end && !is_space(*words.start);)
            words.start++;
        if (words.start++ == words.end)
            break;
    }
    return false;
}

static XPATH_FUNCTION(xpath_has_class) {
    Item item = *context->item;
    Span classes;
    bool has_all = !item.attribute && get_node_kind(item.node) == KIND_ELEMENT &&
                   get_attribute(item.node, SPAN("class"), &classes);
    for (uint32_t i = 0; has_all && i < count; i++)
        has_all = !span_is_empty(arguments[i].value.string) &&
                  contains_word(classes, arguments[i].value.string);
    arguments->value.boolean = has_all;
}

static XPATH_FUNCTION(xpath_sum) {
    NodeSet nodes = arguments->value.nodes;
    double total = 0;
    for (uint32_t i = 0; i < nodes.count; i++)
        total += read_xpath_number(get_string_value(nodes.items[i], &arguments->text));
    arguments->value.number = total;
}

static XPATH_FUNCTION(round_down) {
    arguments->value.number = __builtin_floor(arguments->value.number);
}

static XPATH_FUNCTION(round_up) {
    arguments->value.number = __builtin_ceil(arguments->value.number);
}

static XPATH_FUNCTION(round_to_nearest) {
    arguments->value.number = xpath_round(arguments->value.number);
}

enum { NODES = TYPE_NODES, BOOLEAN = TYPE_BOOLEAN, NUMBER = TYPE_NUMBER, STRING = TYPE_STRING };

static const Function functions[] = {
    {"last", 0, 0, NUMBER, .context_flags = USES_SIZE},
    {"position", 0, 0, NUMBER, .context_flags = USES_POSITION},
    {"count", 1, 1, NUMBER, NODES, .body = xpath_count},
    {"id", 1, 1, NODES, STRING, .body = xpath_id_of_string},
    {"local-name", 0, 1, STRING, NODES, .body = xpath_local_name},
    {"namespace-uri", 0, 1, STRING, NODES, .body = xpath_namespace_uri},
    {"name", 0, 1, STRING, NODES, .body = xpath_name},

    {"string", 0, 1, STRING, STRING, .body = NULL},
    {"concat", 2, VARIADIC, STRING, STRING, STRING, .body = xpath_concat},
    {"starts-with", 2, 2, BOOLEAN, STRING, STRING, .body = xpath_starts_with},
    {"contains", 2, 2, BOOLEAN, STRING, STRING, .body = xpath_contains},
    {"substring-before", 2, 2, STRING, STRING, STRING, .body = xpath_substring_before},
    {"substring-after", 2, 2, STRING, STRING, STRING, .body = xpath_substring_after},
    {"substring", 2, 3, STRING, STRING, NUMBER, .body = xpath_substring},
    {"string-length", 0, 1, NUMBER, STRING, .body = xpath_string_length},
    {"normalize-space", 0, 1, STRING, STRING, .body = xpath_normalize_space},
    {"translate", 3, 3, STRING, STRING, STRING, .body = xpath_translate},

    // From XPath 2.0 and from parsel.
    {"ends-with", 2, 2, BOOLEAN, STRING, STRING, .body = xpath_ends_with},
    {"lower-case", 1, 1, STRING, STRING, .body = xpath_lower_case},
    {"has-class", 1, VARIADIC, BOOLEAN, STRING, STRING, USES_NODE, .body = xpath_has_class},

    {"boolean", 1, 1, BOOLEAN, BOOLEAN, .body = NULL},
    {"not", 1, 1, BOOLEAN, BOOLEAN, .body = xpath_not},
    {"true", 0, 0, BOOLEAN, .body = xpath_true},
    {"false", 0, 0, BOOLEAN, .body = xpath_false},
    {"lang", 1, 1, BOOLEAN, STRING, .context_flags = USES_NODE, .body = xpath_lang},

    {"number", 0, 1, NUMBER, NUMBER, .body = NULL},
    {"sum", 1, 1, NUMBER, NODES, .body = xpath_sum},
    {"floor", 1, 1, NUMBER, NUMBER, .body = round_down},
    {"ceiling", 1, 1, NUMBER, NUMBER, .body = round_up},
    {"round", 1, 1, NUMBER, NUMBER, .body = round_to_nearest},
};

const Function *find_xpath_function(Span name) {
    for (const Function *function = functions; function < functions + COUNT_OF(functions);
         function++)
        if (*name.start == *function->name && span_equals(name, create_string_span(function->name)))
            return function;
    return NULL;
}
