// Parses the axis and node test of a location step. https://www.w3.org/TR/xpath-10/#NT-Step
#pragma once

#include "xpath/path.h"

// Returns whether the current lexeme starts a location step.
bool is_step_start(void);

// Opens the step on `path`. Returns false for . and .., which cannot have predicates.
bool read_location_step(Path *path, bool follows_double_slash);
