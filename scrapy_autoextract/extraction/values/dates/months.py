"""Month names of the common languages. Babel and dateparser know the rest."""

from __future__ import annotations

_NAMES = """
jan january januar jänner janvier janv enero ene gennaio gen janeiro januari ianuarie január januára ocak
 stycznia styczeń sty ledna leden tammikuuta января январь янв січня януари يناير जनवरी มกราคม 一月
feb february februar février févr fév febrero febbraio fevereiro fev februari februarie február februára şubat
 lutego luty lut února únor helmikuuta февраля февраль фев февр лютого февруари فبراير फ़रवरी กุมภาพันธ์ 二月
mar march märz mär mrz mars marzo março maart mrt marts martie március marca marec mart maret marzec března
 březen maaliskuuta марта март мар березня مارس मार्च มีนาคม 三月
apr april avril avr abril abr aprile aprilie április apríla apríl nisan kwietnia kwiecień kwi dubna duben
 huhtikuuta апреля апрель апр квітня април أبريل अप्रैल เมษายน 四月
may mai mayo maggio mag maio mei maj május mája máj mayıs maja května květen toukokuuta мая май травня مايو मई
 พฤษภาคม 五月
jun june juni juin junio giugno giu junho iunie június júna jún haziran czerwca czerwiec cze června červen
 kesäkuuta июня июнь июн червня юни يونيو जून มิถุนายน 六月
jul july juli juillet juil julio luglio lug julho iulie július júla júl temmuz lipca lipiec lip července
 červenec heinäkuuta июля июль июл липня юли يوليو जुलाई กรกฎาคม 七月
aug august août agosto ago augustus augusti augusztus augusta ağustos agustus sierpnia sierpień sie srpna
 srpen elokuuta августа август авг серпня أغسطس अगस्त สิงหาคม 八月
sep sept september septembre septiembre settembre set setembro septembrie szeptember septembra eylül września
 wrzesień wrz září syyskuuta сентября сентябрь сен сент вересня септември سبتمبر सितंबर กันยายน 九月
oct october okt oktober octobre octubre ottobre ott outubro octombrie október októbra ekim października
 październik paź října říjen lokakuuta октября октябрь окт жовтня октомври أكتوبر अक्टूबर ตุลาคม 十月
nov november novembre noviembre novembro noiembrie novembra kasım listopada listopad lis listopadu
 marraskuuta ноября ноябрь ноя нояб листопада ноември نوفمبر नवंबर พฤศจิกายน 十一月
dec december dez dezember décembre déc diciembre dic dicembre dezembro desember decembrie decembra aralık
 grudnia grudzień gru prosince prosinec joulukuuta декабря декабрь дек грудня декември ديسمبر दिसंबर ธันวาคม
 十二月
"""
MONTHS = {
    name: number
    for number, names in enumerate(_NAMES.replace("\n ", " ").strip().splitlines(), 1)
    for name in names.split()
}
COVERED_LANGUAGES = frozenset({"en", "zh", "ja", "ko", "de", "fr", "es", "pt", "it", "nl", "ru"})
"""Our own patterns cover these, so a miss means that there is no date."""
