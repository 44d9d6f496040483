#include "dom/foreign_names.h"

#include "base/ascii.h"

// Both arrays are sorted by lower-case name, for binary search.
// clang-format off
static const char *const svg_tags[] = {
    "altGlyph", "altGlyphDef", "altGlyphItem", "animateColor", "animateMotion", "animateTransform",
    "clipPath", "feBlend", "feColorMatrix", "feComponentTransfer", "feComposite",
    "feConvolveMatrix", "feDiffuseLighting", "feDisplacementMap", "feDistantLight", "feDropShadow",
    "feFlood", "feFuncA", "feFuncB", "feFuncG", "feFuncR", "feGaussianBlur", "feImage", "feMerge",
    "feMergeNode", "feMorphology", "feOffset", "fePointLight", "feSpecularLighting", "feSpotLight",
    "feTile", "feTurbulence", "foreignObject", "glyphRef", "linearGradient", "radialGradient",
    "textPath",
};

static const char *const svg_attributes[] = {
    "attributeName", "attributeType", "baseFrequency", "baseProfile", "calcMode", "clipPathUnits",
    "diffuseConstant", "edgeMode", "filterUnits", "glyphRef", "gradientTransform", "gradientUnits",
    "kernelMatrix", "kernelUnitLength", "keyPoints", "keySplines", "keyTimes", "lengthAdjust",
    "limitingConeAngle", "markerHeight", "markerUnits", "markerWidth", "maskContentUnits",
    "maskUnits", "numOctaves", "pathLength", "patternContentUnits", "patternTransform",
    "patternUnits", "pointsAtX", "pointsAtY", "pointsAtZ", "preserveAlpha", "preserveAspectRatio",
    "primitiveUnits", "refX", "refY", "repeatCount", "repeatDur", "requiredExtensions",
    "requiredFeatures", "specularConstant", "specularExponent", "spreadMethod", "startOffset",
    "stdDeviation", "stitchTiles", "surfaceScale", "systemLanguage", "tableValues", "targetX",
    "targetY", "textLength", "viewBox", "viewTarget", "xChannelSelector", "yChannelSelector",
    "zoomAndPan",
};
// clang-format on

static int compare_names(Span lowercase, const char *name) {
    const uint8_t *p = lowercase.start;
    for (; p < lowercase.end && *p == to_lower((uint8_t)*name); p++)
        name++;
    return (p < lowercase.end ? *p : 0) - to_lower((uint8_t)*name);
}

static Span find_mixed_case_name(Span lowercase, const char *const *names, uint32_t count) {
    for (uint32_t low = 0, high = count; low < high;) {
        uint32_t middle = (low + high) / 2;
        int order = compare_names(lowercase, names[middle]);
        if (!order)
            return create_string_span(names[middle]);
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return lowercase;
}

Span adjust_svg_tag_name(Span lowercase) {
    return find_mixed_case_name(lowercase, svg_tags, COUNT_OF(svg_tags));
}

Span adjust_attribute_name(Span lowercase, Namespace namespace) {
    if (namespace == NAMESPACE_SVG)
        return find_mixed_case_name(lowercase, svg_attributes, COUNT_OF(svg_attributes));
    if (namespace == NAMESPACE_MATH && span_equals(lowercase, SPAN("definitionurl")))
        return SPAN("definitionURL");
    return lowercase;
}
