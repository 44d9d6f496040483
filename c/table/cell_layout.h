// Reads the spans and the style of a cell, for the current grid.
#pragma once

#include "style/style.h"

typedef struct {
    Style style;
    uint32_t colspan;
    uint32_t rowspan;
} CellLayout;

// Returns the spans of a cell with `summary`, and no style.
CellLayout parse_spans(const AttributeSummary *summary);

CellLayout parse_cell_layout(NodeId cell, Style row_style);

// Like parse_cell_layout, but also reads aria-colspan and aria-rowspan.
CellLayout parse_aria_cell_layout(NodeId cell, Style row_style);
