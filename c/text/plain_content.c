#include "text/plain_content.h"

#include "dom/table_index.h"
#include "text/footnotes.h"
#include "text/math.h"

CALL_STATE PlainCells plain_cells;

// What may follow a text without another check of the capacity: a space, a newline and a NUL.
enum { MAX_SEPARATOR_SIZE = 3, MAX_IMAGE_TAG_LENGTH = 512 };

// The globals that a walk needs, as local variables.
typedef struct {
    const Node *nodes;
    uint8_t *start;         // of the line
    const uint8_t *trimmed; // a line break does not remove a space before this address
    uint8_t *end;
    const uint8_t *limit;   // excludes MAX_SEPARATOR_SIZE
    uint32_t checked_flags; // an element with none of these in Node.info has no style
    bool checks_options;
} Walker;

static HOT Walker create_walker(uint32_t line_start) {
    uint8_t *text = output.text.items;
    return (Walker){
        .nodes = document.nodes.items,
        .start = text + line_start,
        .trimmed = text + line_start,
        .end = text + output.text.count,
        .limit = text + output.text.capacity - MAX_SEPARATOR_SIZE,
        .checked_flags = style_options.has_no_rules ? MAY_HAVE_STYLE : KIND_MASK,
        .checks_options = text_options.removes_footnotes | document.properties.has_math |
                          document.properties.is_edited,
    };
}

static HOT bool has_separator_capacity(void) {
    return output.text.capacity - output.text.count > MAX_SEPARATOR_SIZE;
}

static HOT bool is_cell_name(Name name) {
    return name == HTML(TAG_TD) || name == HTML(TAG_TH);
}

static HOT void write_edge(Walker *walker, Name name, uint32_t categories) {
    if (!(categories & (IS_BLOCK | IS_TABLE_PART)) || walker->end == walker->start)
        return;
    uint8_t last_byte = walker->end[-1];
    if (is_cell_name(name)) {
        *walker->end = ' ';
        walker->end += last_byte != ' ' && last_byte != '\n';
        return;
    }
    if (!(categories & IS_BLOCK))
        return;
    if (last_byte == ' ' && walker->end > walker->trimmed)
        last_byte = --walker->end > walker->start ? walker->end[-1] : '\n';
    *walker->end = '\n';
    walker->end += last_byte != '\n';
}

// Returns true only if every "alt" between the image's name and the next node starts alt="". That
// is faster to test than the attributes are to parse.
static HOT bool is_textless_image(NodeId image) {
    const Node *node = get_node(image);
    uint32_t length = image + 1 < document.nodes.count ? node[1].start - node->start : 0;
    if (length - 1 >= MAX_IMAGE_TAG_LENGTH || !node->start || node->first_child)
        return false;
    for (const uint8_t *p = get_data_address(node->start), *end = p + length; p < end;) {
        uint32_t offset = find_first_set_lane(((load_block(p) | 0x20) == 'l') &
                                              ((load_block(p + 1) | 0x20) == 't'));
        p += offset;
        if (offset == 16)
            continue;
        if (p < end && (p[2] != '=' || p[3] != '"' || p[4] != '"'))
            return false;
        p++;
    }
    return true;
}

// The parser puts no text other than whitespace directly in a table, a row group or a row.
static HOT bool is_space_in_table(const Walker *walker, const Node *text) {
    Name parent = walker->nodes[text->parent].info >> NAME_SHIFT;
    return (parent == HTML(TAG_TR) || parent == HTML(TAG_TBODY) || parent == HTML(TAG_TABLE)) &&
           is_table_index_valid();
}

static HOT bool is_plain_element(const Walker *walker, NodeId id, uint32_t info,
                                 uint32_t categories) {
    Name name = info >> NAME_SHIFT;
    if (UNLIKELY((categories & (IS_UNRENDERED | IS_OWN_TEXT_RULE)) | get_name_namespace(name) |
                 (name == HTML(TAG_TABLE)) | walker->checks_options)) {
        if ((categories & (IS_UNRENDERED | IS_OWN_TEXT_RULE) && !is_cell_name(name) &&
             !(name == HTML(TAG_IMG) && is_textless_image(id))) ||
            get_name_namespace(name) || name == HTML(TAG_TABLE) ||
            (text_options.removes_footnotes && may_affect_footnotes(id)) || may_be_formula_part(id))
            return false;
    }
    if (!(categories & IS_BLOCK) && walker->end > walker->start && is_digit(walker->end[-1]))
        return false; // it may start another number
    if (!(info & walker->checked_flags))
        return true;
    Style properties = get_text_properties(name, categories), style;
    if (!may_have_style(id, 0, properties))
        return true;
    const AttributeSummary *summary = find_attribute_summary(id);
    return summary && find_memoized_style(id, summary, 0, properties, &style) &&
           (!style || (style == DISPLAY_BLOCK && categories & IS_BLOCK));
}

static HOT bool write_plain_text(Walker *walker, const Node *node) {
    if (is_space_in_table(walker, node) &&
        (walker->end == walker->start || walker->end[-1] == ' ' || walker->end[-1] == '\n'))
        return true;
    const uint8_t *p = get_data_address(node->start), *text_end = p + node->length;
    uint8_t *end = walker->end;
    if ((ptrdiff_t)node->length > walker->limit - end ||
        collapse_plain_text((Span){p, text_end}, node->info, &end, walker->start) < text_end)
        return false;
    detect_spaced_digits((Span){walker->start, end}, walker->end);
    walker->end = end;
    return true;
}

static HOT NodeId walk_plain_nodes(Walker *walker, NodeId id, NodeId ancestor) {
    for (;;) {
        const Node *node = &walker->nodes[id];
        uint32_t info = node->info;
        if ((info & KIND_MASK) == KIND_ELEMENT) {
            uint32_t categories = get_name_categories(info >> NAME_SHIFT);
            if (!is_plain_element(walker, id, info, categories))
                return id;
            write_edge(walker, info >> NAME_SHIFT, categories);
            if (node->first_child) {
                id = node->first_child;
                continue;
            }
        } else if ((info & KIND_MASK) == KIND_TEXT && !write_plain_text(walker, node)) {
            return id;
        }
        while (!node->next) {
            if (node->parent == ancestor)
                return 0;
            node = &walker->nodes[node->parent];
            Name name = node->info >> NAME_SHIFT;
            write_edge(walker, name, get_name_categories(name));
        }
        id = node->next;
    }
}

COLD NodeId write_plain_nodes(NodeId id, NodeId ancestor) {
    if (text_writer.context | text_writer.separators | text_writer.has_scripts |
        (style_options.drop_selector != NULL) | !has_separator_capacity())
        return id;
    Walker walker = create_walker(text_writer.line.start);
    walker.trimmed = output.text.items + text_writer.line.preformatted_end;
    id = walk_plain_nodes(&walker, id, ancestor);
    buffer_commit(&output.text, walker.end);
    return id;
}

uint32_t get_plain_actions(NodeId element) {
    Name name = get_node_name(element);
    return is_cell_name(name)                     ? TEXT_SPACE_AFTER
           : get_name_categories(name) & IS_BLOCK ? TEXT_BLOCK
                                                  : 0;
}

// The functions below write the text of a cell at `start`. They return its end, or NULL if the cell
// is not plain.

static HOT uint8_t *trim_cell(uint8_t *start, uint8_t *end) {
    if (end == start)
        return end;
    end -= end[-1] <= ' ';
    bool may_end_with_mark = end[-1] == ']' && text_options.removes_footnotes;
    return may_end_with_mark || may_need_trimming((Span){start, end}) ? NULL : end;
}

static COLD uint8_t *write_cell_content(NodeId cell, NodeId child, uint8_t *start) {
    Walker walker = create_walker(0);
    walker.trimmed = walker.start = walker.end = start;
    return walk_plain_nodes(&walker, child, cell) ? NULL : trim_cell(start, walker.end);
}

static COLD uint8_t *write_cell_text(const uint8_t *p, const uint8_t *text_end, uint32_t form,
                                     uint8_t *start) {
    uint8_t *end = start;
    return collapse_plain_text((Span){p, text_end}, form, &end, start) < text_end
               ? NULL
               : trim_cell(start, end);
}

// Copies a text of at most one block. Returns false unless it is ASCII and needs no change.
static HOT bool copy_short_text(uint8_t *destination, const uint8_t *p, uint32_t length) {
    Block block = load_block(p);
    store_block(destination, block);
    BlockMask is_special = ((BlockMask)block < ' ') | (block == '&') | find_space_runs(block, p);
    uint8_t last_byte = p[length - 1];
    return *p != ' ' && last_byte != ' ' && last_byte != ']' &&
           !has_set_lane_before(is_special, length);
}

// The state of write_plain_cells.
typedef struct {
    const Node *nodes;
    const uint8_t *source;
    uint8_t *end;
    const uint8_t *limit; // excludes MAX_SEPARATOR_SIZE
    uint32_t count;
} CellWriter;

static HOT bool write_cell(CellWriter *writer, NodeId id, const Node *cell) {
    uint8_t *end = writer->end;
    NodeId child_id = cell->first_child;
    const Node *child = &writer->nodes[child_id];
    uint32_t length = child->length, start = child->start;
    if (((child->info & KIND_MASK) ^ KIND_TEXT) | child->next | (start & IN_POOL) | !length) {
        if (end >= writer->limit || (child_id && !(end = write_cell_content(id, child_id, end))))
            return false;
    } else {
        const uint8_t *p = writer->source + start;
        if ((ptrdiff_t)length > writer->limit - end)
            return false;
        if (length <= 16 && copy_short_text(end, p, length))
            end += length;
        else if (!(end = write_cell_text(p, p + length, child->info, end)))
            return false;
    }
    *end = 0;
    writer->end = end + 1;
    writer->count++;
    return true;
}

// Returns the sibling after `cell`, or after the text node that usually follows it.
static HOT NodeId get_next_cell(const Node *nodes, const Node *cell) {
    NodeId id = cell->next;
    return (nodes[id].info & KIND_MASK) == KIND_TEXT ? nodes[id].next : id;
}

static HOT CellWriter create_cell_writer(void) {
    uint8_t *text = output.text.items;
    return (CellWriter){document.nodes.items, document.source, text + output.text.count,
                        text + output.text.capacity - MAX_SEPARATOR_SIZE, plain_cells.count};
}

static HOT void commit_cells(const CellWriter *writer) {
    plain_cells.count = writer->count;
    buffer_commit(&output.text, writer->end);
}

static COLD NodeId write_unstyled_cells(NodeId id, uint32_t checked_flags) {
    CellWriter writer = create_cell_writer();
    uint32_t mask = UINT32_MAX << NAME_SHIFT | checked_flags, info = writer.nodes[id].info & mask;
    for (const Node *cell;
         ((cell = &writer.nodes[id])->info & mask) == info && write_cell(&writer, id, cell);)
        id = get_next_cell(writer.nodes, cell);
    commit_cells(&writer);
    return id;
}

// Continues write_plain_cells with cells whose style must be looked up.
static COLD NodeId write_summarized_cells(NodeId id, uint32_t checked_flags) {
    CellWriter writer = create_cell_writer();
    const AttributeSummary *summary = NULL;
    Name name = get_node_name(id);
    for (const Node *cell; (cell = &writer.nodes[id])->info >> NAME_SHIFT == name;
         id = get_next_cell(writer.nodes, cell)) {
        bool has_span = false;
        if (cell->info & checked_flags && !(summary && has_class_of(cell, summary))) {
            Style style;
            if (!(summary = find_attribute_summary(id)) ||
                !find_memoized_style(id, summary, 0, CELL_PROPERTIES, &style) || style)
                break;
            has_span = summary->has_span;
        }
        uint8_t *start = writer.end;
        if (!write_cell(&writer, id, cell))
            break;
        if (UNLIKELY(has_span)) {
            plain_cells.spanning_summary = summary;
            plain_cells.last_start = (uint32_t)(start - output.text.items);
            break;
        }
    }
    commit_cells(&writer);
    return id;
}

HOT NodeId write_plain_cells(NodeId id) {
    plain_cells.count = 0;
    plain_cells.spanning_summary = NULL;
    if (!has_separator_capacity())
        return id;
    Name name = get_node_name(id);
    uint32_t checked_flags = get_style_flags(get_name_tag(name), CELL_PROPERTIES);
    if (!(get_node(id)->info & checked_flags))
        id = write_unstyled_cells(id, checked_flags);
    return get_node_name(id) == name && get_node(id)->info & checked_flags
               ? write_summarized_cells(id, checked_flags)
               : id;
}
