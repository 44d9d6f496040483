// Applies the rules of rule_index to an element. https://drafts.csswg.org/css-cascade-5/#cascading
//
// The keys of the element and its ancestors are "open". A rule that requires a closed key leaves
// the active list until that key is opened, so rules about other parts of the page cost nothing per
// element. Reading elements in document order takes constant amortized time to maintain the keys.
#pragma once

#include "dom/document.h"
#include "style/sheet.h"

// These require that prepare_rule_index has returned true in this call.

// Returns the effects of the rules whose subject has the key of `tag`, or no key.
RuleEffects get_tag_effects(Tag tag);

// Returns those of `properties` that a rule may change in `style`, which is the style of `element`
// without any rule. The result is the same for a sibling with the same keys.
Style find_affected_flags(NodeId element, Style style, Style properties);

// Overrides the `flags` of `style`, which find_affected_flags has just returned. The rules compete
// with `attribute`, the declarations of the style attribute, which `style` includes.
Style apply_rules(NodeId element, Style style, Style parent_style, const Declarations *attribute,
                  Style flags);
