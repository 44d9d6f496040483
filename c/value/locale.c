#include "value/locale.h"

#include "base/ascii.h"
#include "base/simd.h"
#include "base/utf8.h"

// Each tag is followed by a space.
#define DECIMAL_COMMA_TAGS                                                                         \
    "af az be bg bs ca cs da de el eo es et eu fi fo fr gl hr hu hy id is it ka kk ky lb lt lv "   \
    "mk nb nl nn no pl pt ro ru sk sl sq sr sv tk tr tt uk uz vi en-za "
// Regional exceptions to DECIMAL_COMMA_TAGS.
#define DECIMAL_POINT_TAGS                                                                         \
    "de-ch de-li it-ch es-419 es-do es-gt es-hn es-mx es-ni es-pa es-pe es-pr es-sv es-us "

// Whether one of `tags` equals `language` or its leading subtags.
static bool matches_any_tag(Span language, Span tags) {
    for (const uint8_t *p = tags.start; p < tags.end; p++) {
        uint32_t length = 0;
        for (; *p != ' '; p++, length++)
            if (length == get_span_length(language) ||
                (language.start[length] == '_' ? '-' : to_lower(language.start[length])) != *p)
                break;
        if (*p == ' ' && (length == get_span_length(language) || !is_alpha(language.start[length])))
            return true;
        while (*p != ' ')
            p++;
    }
    return false;
}

// Language tags, and their month names in lower case. "|" separates the forms of one name. A form
// that is a prefix of another is omitted.
static const struct {
    const char *tags;
    const char *names;
} month_names[] = {
    {"en ",
     "january february march april may june july august september october november december"},
    {"ar ", "يناير فبراير مارس أبريل|ابريل مايو يونيو يوليو أغسطس|اغسطس سبتمبر أكتوبر|اكتوبر "
            "نوفمبر ديسمبر"},
    {"bg ", "януари февруари март април май юни юли август септември октомври ноември декември"},
    {"ca ", "gener febrer març abril maig juny juliol agost setembre octubre novembre desembre"},
    {"cs ", "leden|ledna února březen|března duben|dubna květen|května červen|června "
            "červenec|července srpen|srpna září říjen|října listopadu prosinec|prosince"},
    {"da nb nn no sv ", "januari februari marts|mars april maj|mai juni juli augusti september "
                        "oktober november december|desember"},
    {"de ", "januar|jänner februar märz|mrz april mai juni juli august september oktober november "
            "dezember"},
    {"el ", "ιανουαρίου φεβρουαρίου μαρτίου απριλίου μαΐου ιουνίου ιουλίου αυγούστου σεπτεμβρίου "
            "οκτωβρίου νοεμβρίου δεκεμβρίου"},
    {"es ", "enero febrero marzo abril mayo junio julio agosto septiembre|setiembre octubre "
            "noviembre diciembre"},
    {"et ",
     "jaanuar veebruar märts aprill mai juuni juuli august september oktoober november detsember"},
    {"fi ", "tammikuuta helmikuuta maaliskuuta huhtikuuta toukokuuta kesäkuuta heinäkuuta elokuuta "
            "syyskuuta lokakuuta marraskuuta joulukuuta"},
    {"fr ", "janvier février|fevrier mars avril mai juin juillet août|aout septembre octobre "
            "novembre décembre|decembre"},
    {"he ",
     "בינואר בפברואר במרץ|במרס באפריל במאי ביוני ביולי באוגוסט בספטמבר באוקטובר בנובמבר בדצמבר"},
    {"hi ", "जनवरी फ़रवरी|फरवरी मार्च अप्रैल मई जून जुलाई अगस्त सितंबर|सितम्बर अक्टूबर|अक्तूबर नवंबर|नवम्बर "
            "दिसंबर|दिसम्बर"},
    {"hr ", "siječnja veljače ožujka travnja svibnja lipnja srpnja kolovoza rujna listopada "
            "studenoga prosinca"},
    {"hu ", "január február március április május június július augusztus szeptember október "
            "november december"},
    {"id ms ", "januari februari maret|mac april mei juni juli|julai agustus|ogos september "
               "oktober november desember|disember"},
    {"it ", "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre "
            "dicembre"},
    {"nl ",
     "januari februari maart|mrt april mei juni juli augustus september oktober november december"},
    {"pl ",
     "stycznia|styczeń lutego|luty marca|marzec kwietnia|kwiecień maja czerwca|czerwiec "
     "lipca|lipiec sierpnia|sierpień września|wrzesień października listopada grudnia|grudzień"},
    {"pt ",
     "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro"},
    {"ro ", "ianuarie februarie martie aprilie mai iunie iulie august septembrie octombrie "
            "noiembrie decembrie"},
    {"ru ", "января|январь февраля|февраль марта апреля|апрель мая|май июня|июнь июля|июль августа "
            "сентября|сентябрь октября|октябрь ноября|ноябрь декабря|декабрь"},
    {"sk ", "januára februára marca|marec apríla mája júna júla augusta septembra|september "
            "októbra|október novembra|november decembra|december"},
    {"sl ", "januarja februarja marca|marec aprila maja junija julija avgusta septembra|september "
            "oktobra|oktober novembra|november decembra|december"},
    {"tr ", "ocak şubat mart nisan mayıs haziran temmuz ağustos eylül ekim kasım aralık"},
    {"uk ",
     "січня лютого березня квітня травня червня липня серпня вересня жовтня листопада грудня"},
};

Locale find_locale(Span language) {
    language = trim_spaces(language);
    if (span_is_empty(language))
        return 0;
    Locale locale = 0;
    for (uint32_t i = 0; i < COUNT_OF(month_names); i++) {
        if (matches_any_tag(language, create_string_span(month_names[i].tags))) {
            locale = (Locale)i;
            break;
        }
    }
    bool has_decimal_comma = matches_any_tag(language, SPAN(DECIMAL_COMMA_TAGS)) &&
                             !matches_any_tag(language, SPAN(DECIMAL_POINT_TAGS));
    return locale | (has_decimal_comma ? LOCALE_HAS_DECIMAL_COMMA : 0);
}

// Covers the Latin, Greek and Cyrillic letters of month_names that have two bytes in UTF-8.
static uint32_t to_lower_code_point(uint32_t c) {
    if ((c >= 0xC0 && c <= 0xDE) || (c >= 0x391 && c <= 0x3AB) || (c >= 0x410 && c <= 0x42F))
        return c + 0x20;
    if (c >= 0x400 && c <= 0x40F)
        return c + 0x50;
    if ((c >= 0x139 && c <= 0x148) || (c >= 0x179 && c <= 0x17E))
        return c + (c & 1);
    return c >= 0x100 && c <= 0x177 ? c | 1 : c;
}

// Returns a bit for each month of which the NUL-terminated `word` is a prefix. If `word` is a whole
// name, returns the bit of that month only.
static uint32_t match_months(const uint8_t *word, uint32_t language_index) {
    uint32_t months = 0, month_bit = 1;
    for (const uint8_t *p = (const uint8_t *)month_names[language_index].names;; p++) {
        const uint8_t *expected = word;
        for (; *expected && *p == *expected; p++)
            expected++;
        if (!*expected && (*p <= ' ' || *p == '|'))
            return month_bit;
        months |= *expected ? 0 : month_bit;
        while (*p > ' ' && *p != '|')
            p++;
        if (!*p)
            return months;
        month_bit <<= *p == ' ';
    }
}

// Like match_months for English, whose names differ in their first three letters.
static uint32_t match_english_month(const uint8_t *word) {
    static const uint8_t offsets[] = {0, 8, 17, 23, 29, 33, 38, 43, 50, 60, 68, 77};
    // The letters of month i are in lane i.
    const Block first = load_block((const uint8_t *)"jfmamjjasond---"),
                second = load_block((const uint8_t *)"aeapauuuecoe---"),
                third = load_block((const uint8_t *)"nbrrynlgptvc---");
    uint32_t month =
        find_first_set_lane((first == word[0]) & (second == word[1]) & (third == word[2]));
    if (month >= COUNT_OF(offsets))
        return 0;
    const uint8_t *name = (const uint8_t *)month_names[0].names + offsets[month] + 3;
    for (word += 3; *word && *name == *word; name++)
        word++;
    return *word ? 0 : 1u << month;
}

uint32_t parse_month_name(Span word, Locale locale) {
    uint8_t lowercase[32], *end = lowercase;
    uint32_t length = get_span_length(word), language_index = locale & ~LOCALE_HAS_DECIMAL_COMMA;
    if (length < 3 || length >= sizeof lowercase)
        return 0;
    for (const uint8_t *p = word.start; p < word.end; p++) {
        if (*p >= 0xC2 && *p < 0xE0 && p + 1 < word.end) {
            end = write_utf8(end, to_lower_code_point((*p & 0x1Fu) << 6 | (p[1] & 0x3F)));
            p++;
        } else {
            *end++ = to_lower(*p);
        }
    }
    *end = 0;
    uint32_t months = match_english_month(lowercase);
    months |= language_index ? match_months(lowercase, language_index) : 0;
    return __builtin_popcount(months) == 1 ? (uint32_t)__builtin_ctz(months) + 1 : 0;
}
