"""Model-written sentences, none from the detector's training text, and the codecs they were in."""

_SENTENCES = [
    (
        "cp1252 mac_roman",
        "Après la réunion, le maire a déclaré que l’école rouvrirait dès février.",
    ),
    ("cp1252", "„Die Gebühren für größere Pakete“ – heißt es – steigen im März auf 7 €."),
    ("cp1252", "A população da região não recebeu informações sobre a construção."),
    ("iso8859_15", "Le cœur de l'œuvre sera vendu à 25 € dès la première journée."),
    (
        "cp1250 iso8859_2",
        "Zarząd spółki ogłosił, że sprzedaż wzrosła o dziesięć procent w śląskim.",
    ),
    ("cp1250 iso8859_2", "Vláda včera schválila návrh, který zvýší příspěvky na bydlení v Plzni."),
    ("iso8859_16 iso8859_13", "Mieszkańcy miasteczka mówią, że żadna droga nie była tu łatana."),
    ("iso8859_16", "„Școala și grădinița rămân închise până marți”, a spus primărița."),
    ("iso8859_3", "Ĉiuj loĝantoj de la vilaĝo ŝatas manĝi freŝajn fruktojn antaŭ la tagmezo."),
    ("iso8859_3", "Il-ġimgħa d-dieħla se jiftaħ ċentru ġdid għaż-żgħażagħ fir-raħal."),
    ("cp1257 iso8859_4 iso8859_10", "Rytoj šalyje numatomas lietus, o pajūryje pūs stiprus vėjas."),
    ("iso8859_13", "„Rīt visā valstī gaidāms lietus un spēcīgs vējš“, ziņo sinoptiķi."),
    ("iso8859_14", "Mae'r dŵr yn y tŷ yn oer, ac mae sŵn y gwynt yn cadw'r gŵr ar ddihun."),
    ("cp1254", "Belediye başkanı, yağışların ardından köprünün yeniden açılacağını söyledi."),
    (
        "cp1258",
        "Ngày mai trơ\u0300i se\u0303 mưa ơ\u0309 nhiê\u0300u nơi trên ca\u0309 nươ\u0301c.",
    ),
    ("cp1251 koi8_r iso8859_5 cp866 mac_cyrillic", "Завтра в Москве ожидается сильная метель."),
    ("cp1251 koi8_u", "У Києві відкрили нову лінію метро, її будували п'ять років."),
    ("cp1253 iso8859_7", "Άνοιξε σήμερα το νέο μουσείο της πόλης για τους επισκέπτες."),
    ("cp1255", "מחר צפוי גשם בצפון הארץ והטמפרטורות ירדו מעט."),
    ("iso8859_8", "מחר צפוי גשם בצפון הארץ והטמפרטורות ירדו מעט."[::-1]),
    ("cp1256 iso8859_6", "من المتوقع أن تهطل الأمطار غدا على المناطق الشمالية من البلاد."),
    ("cp874", "พรุ่งนี้จะมีฝนตกหนักในหลายพื้นที่ของภาคเหนือ"),
    ("gbk utf_16_le utf_16_be", "明天北方大部分地区将有小雨，气温略有下降。"),
    ("cp950 gbk", "明天北部地區將有短暫陣雨，氣溫略為下降。"),
    ("cp932 euc_jp iso2022_jp utf_16_le", "明日は北日本を中心に雨が降り、気温が下がるでしょう。"),
    ("cp932", "ﾔﾏﾀﾞ ﾀﾛｳ ｶﾌﾞｼｷｶﾞｲｼｬ ﾄｳｷｮｳｼﾃﾝ"),
    ("cp932", "Завтра в Токио ожидается дождь."),
    ("cp949 utf_16_be", "내일은 전국에 비가 내리고 기온이 조금 떨어지겠습니다."),
    ("utf_8 utf_16_le utf_16_be", "Завтра ожидается дождь, déjà vu, 明日は雨。"),
]
SENTENCES = [(codec, text) for codecs, text in _SENTENCES for codec in codecs.split()]
