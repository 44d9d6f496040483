// The doctypes that select quirks mode. https://html.spec.whatwg.org/#the-initial-insertion-mode
#include "parser/builder.h"

static const char *const quirks_public_id_prefixes[] = {
    "+//silmaril//dtd html pro v0r11 19970101//",
    "-//as//dtd html 3.0 aswedit + extensions//",
    "-//advasoft ltd//dtd html 3.0 aswedit + extensions//",
    "-//ietf//dtd html 2.0 level 1//",
    "-//ietf//dtd html 2.0 level 2//",
    "-//ietf//dtd html 2.0 strict level 1//",
    "-//ietf//dtd html 2.0 strict level 2//",
    "-//ietf//dtd html 2.0 strict//",
    "-//ietf//dtd html 2.0//",
    "-//ietf//dtd html 2.1e//",
    "-//ietf//dtd html 3.0//",
    "-//ietf//dtd html 3.2 final//",
    "-//ietf//dtd html 3.2//",
    "-//ietf//dtd html 3//",
    "-//ietf//dtd html level 0//",
    "-//ietf//dtd html level 1//",
    "-//ietf//dtd html level 2//",
    "-//ietf//dtd html level 3//",
    "-//ietf//dtd html strict level 0//",
    "-//ietf//dtd html strict level 1//",
    "-//ietf//dtd html strict level 2//",
    "-//ietf//dtd html strict level 3//",
    "-//ietf//dtd html strict//",
    "-//ietf//dtd html//",
    "-//metrius//dtd metrius presentational//",
    "-//microsoft//dtd internet explorer 2.0 html strict//",
    "-//microsoft//dtd internet explorer 2.0 html//",
    "-//microsoft//dtd internet explorer 2.0 tables//",
    "-//microsoft//dtd internet explorer 3.0 html strict//",
    "-//microsoft//dtd internet explorer 3.0 html//",
    "-//microsoft//dtd internet explorer 3.0 tables//",
    "-//netscape comm. corp.//dtd html//",
    "-//netscape comm. corp.//dtd strict html//",
    "-//o'reilly and associates//dtd html 2.0//",
    "-//o'reilly and associates//dtd html extended 1.0//",
    "-//o'reilly and associates//dtd html extended relaxed 1.0//",
    "-//sq//dtd html 2.0 hotmetal + extensions//",
    "-//softquad software//dtd hotmetal pro 6.0::19990601::extensions to html 4.0//",
    "-//softquad//dtd hotmetal pro 4.0::19971010::extensions to html 4.0//",
    "-//spyglass//dtd html 2.0 extended//",
    "-//sun microsystems corp.//dtd hotjava html//",
    "-//sun microsystems corp.//dtd hotjava strict html//",
    "-//w3c//dtd html 3 1995-03-24//",
    "-//w3c//dtd html 3.2 draft//",
    "-//w3c//dtd html 3.2 final//",
    "-//w3c//dtd html 3.2//",
    "-//w3c//dtd html 3.2s draft//",
    "-//w3c//dtd html 4.0 frameset//",
    "-//w3c//dtd html 4.0 transitional//",
    "-//w3c//dtd html experimental 19960712//",
    "-//w3c//dtd html experimental 970421//",
    "-//w3c//dtd w3 html//",
    "-//w3o//dtd w3 html 3.0//",
    "-//webtechs//dtd mozilla html 2.0//",
    "-//webtechs//dtd mozilla html//",
};

// Stops at the first difference, whereas measuring each prefix would dominate a small page's parse.
static bool has_lowercase_prefix(Span text, const char *prefix) {
    for (; *prefix && text.start < text.end && to_lower(*text.start) == *prefix; text.start++)
        prefix++;
    return !*prefix;
}

bool is_quirks_doctype(const Doctype *doctype) {
    Span public_id = doctype->public_id;
    if (doctype->force_quirks || !equals_ignore_case(doctype->name, SPAN("html")) ||
        equals_ignore_case(doctype->system_id,
                           SPAN("http://www.ibm.com/data/dtd/v11/ibmxhtml1-transitional.dtd")))
        return true;
    if (span_is_empty(public_id))
        return false;
    if (equals_ignore_case(public_id, SPAN("-//w3o//dtd w3 html strict 3.0//en//")) ||
        equals_ignore_case(public_id, SPAN("-/w3c/dtd html 4.0 transitional/en")) ||
        equals_ignore_case(public_id, SPAN("html")))
        return true;
    for (uint32_t i = 0; i < COUNT_OF(quirks_public_id_prefixes); i++)
        if (has_lowercase_prefix(public_id, quirks_public_id_prefixes[i]))
            return true;
    return span_is_empty(doctype->system_id) &&
           (starts_with_ignore_case(public_id, SPAN("-//w3c//dtd html 4.01 frameset//")) ||
            starts_with_ignore_case(public_id, SPAN("-//w3c//dtd html 4.01 transitional//")));
}
