"""What the simulated sites say, in four languages."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Language:
    subjects: list
    places: list
    title: str
    sentences: list
    months: list
    day_and_month: str
    full_date: str
    phrases: dict

    def __getitem__(self, name):
        return self.phrases[name]

    def date(self, form, day):
        return form.format(day=day.day, month=self.months[day.month - 1], year=day.year)


def _split(text):
    return text.split("|")


# Each phrase in English, German, French and Chinese.
_PHRASES = {
    "site": "Valley Courier|Talbote|Courrier du Val|河谷日报",
    "heading": "Notices|Bekanntmachungen|Avis publics|通知公告",
    "home": "Home|Startseite|Accueil|首页",
    "next": "Next page|Nächste Seite|Page suivante|下一页",
    "reply": "Reply|Antworten|Répondre|回复",
    "colon": ": |: | : |：",
    "title": "Title|Titel|Titre|标题",
    "title renamed": "Subject|Betreff|Objet|项目名称",
    "reference": "Reference|Aktenzeichen|Référence|编号",
    "reference renamed": "File number|Vergabenummer|Numéro de dossier|项目编号",
    "published": "Published|Veröffentlicht|Publié le|发布日期",
    "visit": "Site visit|Ortstermin|Visite des lieux|现场查看",
    "quantity": "Quantity|Menge|Quantité|数量",
    "quantity renamed": "Volume ordered|Umfang|Volume commandé|采购规模",
    "units": "{} units|{} Stück|{} unités|{}件",
    "shares": "Shares|Anteile|Parts|访问名额",
    "status": "Status|Stand|État|状态",
    "status renamed": "Progress|Verfahren|Avancement|进度",
    "pending": "Pending|Laufend|En cours|进行中",
    "awarded": "Awarded|Vergeben|Attribué|已中标",
    "corrected": " (corrected)| (berichtigt)| (rectificatif)|（更正）",
    "countdown": "Deadline|Frist|Échéance|剩余时间",
    "closes": "Closes in {} days|Endet in {} Tagen|Clôture dans {} jours|还剩{}天",
    "left": "{} days left|Noch {} Tage|Plus que {} jours|{}天后截止",
    "ago": "{} days ago|vor {} Tagen|il y a {} jours|{}天前",
    "views": "Views|Aufrufe|Vues|浏览次数",
    "score": "Score|Punkte|Score|热度",
    "followers": "Following|Beobachter|Abonnés|关注",
    "position": "No.|Nr.|N°|序号",
    "new": "New|Neu|Nouveau|新",
    "guides": "Useful guides|Ratgeber|Guides pratiques|办事指南",
    "guide": "How to get a permit in {}|So erhalten Sie eine Genehmigung in {}|Obtenir un permis à {}|如何在{}办理许可证",
    "advert": "This week only, visit the big furniture sale in {} and save on every sofa.|Nur diese Woche: Besuchen Sie den großen Möbelmarkt in {} und sparen Sie.|Cette semaine seulement, profitez des soldes de meubles à {} et économisez.|仅限本周，欢迎光临{}家具城，全场沙发特价销售。",
    "most read": "Most read: Storm brings down old trees in {}|Meistgelesen: Sturm entwurzelt alte Bäume in {}|Le plus lu : la tempête abat de vieux arbres à {}|热门阅读：{}大风刮倒多棵古树",
    "share": "Share this page with a neighbour, or print it for later.|Teilen Sie diese Seite oder drucken Sie sie aus.|Partagez cette page ou imprimez-la pour plus tard.|欢迎分享本页，或打印留存。",
    "paywall": "Subscribe to continue reading. Already a subscriber? Log in.|Jetzt abonnieren und weiterlesen. Schon Abonnent? Anmelden.|Abonnez-vous pour lire la suite. Déjà abonné ? Connectez-vous.|订阅后可继续阅读全文，已订阅请登录。",
    "sorry": "A word to our readers|In eigener Sache|Un mot à nos lecteurs|致读者",
    "apology": "We are moving our archive to a new system tonight. Everything will be back soon, and we thank you for your patience.|Wir ziehen heute Nacht mit unserem Archiv auf ein neues System um. Bald ist alles wieder da, und wir danken für Ihre Geduld.|Nous transférons nos archives vers un nouveau système cette nuit. Tout reviendra bientôt, merci de votre patience.|我们今晚正在把资料迁移到新的系统，所有内容很快就会恢复，感谢您的耐心等待。",
    "not found": "Page not found|Seite nicht gefunden|Page introuvable|页面不存在",
    "empty": "There are no notices at present.|Zurzeit gibt es keine Bekanntmachungen.|Il n'y a aucun avis pour le moment.|暂无公告。",
    "standard": "The documents may be inspected at the town hall during office hours. Objections must be made in writing within four weeks, and must state the name and address of the objector.|Die Unterlagen können während der Dienststunden im Rathaus eingesehen werden. Einwendungen sind binnen vier Wochen schriftlich zu erheben und müssen Namen und Anschrift enthalten.|Le dossier peut être consulté à la mairie aux heures d'ouverture. Les observations doivent être faites par écrit sous quatre semaines, avec le nom et l'adresse de leur auteur.|有关材料可在办公时间到政务大厅查阅。如有异议，请在四周内以书面形式提出，并写明本人的姓名、住址和联系方式，逾期不予受理。",
}


def _phrases(column):
    return {name: _split(text)[column] for name, text in _PHRASES.items()}


_TOWNS = _split("Ashby|Belford|Corwen|Dalton|Elgin|Fenwick|Garston|Hexley|Ilkton|Jarrow|Kelby|Linton")

LANGUAGES = {
    "en": Language(
        _split(
            "library|footbridge|market hall|sports ground|clinic|bus station|museum|playground|harbour wall|theatre"
        ),
        _TOWNS,
        "Council backs work on the {subject} in {place}",
        [
            "The council agreed to repair the {subject} in {place}, after a debate that ran late into the evening.",
            "People who live near the {subject} in {place} will get a letter that explains the timetable and the detours.",
            "Engineers found that the {subject} in {place} is in a worse state than expected, and asked for more time.",
            "Money for the {subject} comes from a regional fund, which {place} has not used for several years.",
            "Traders in {place} fear that work on the {subject} will keep customers away, but they agreed to wait.",
            "Drawings of the {subject} are on show in {place} until the end of the month, and comments are welcome.",
        ],
        _split("January|February|March|April|May|June|July|August|September|October|November|December"),
        "{day} {month}",
        "{day} {month} {year}",
        _phrases(0),
    ),
    "de": Language(
        _split("Bücherei|Brücke|Markthalle|Sportanlage|Klinik|Haltestelle|Galerie|Schule|Hafenmauer|Bühne"),
        _split(
            "Altdorf|Bergheim|Dornau|Eschbach|Feldau|Grünberg|Hohenau|Imsbach|Kirchberg|Lindau|Moosach|Oberau"
        ),
        "Rat beschließt Arbeiten an der {subject} in {place}",
        [
            "Der Rat hat nach einer langen Debatte beschlossen, die {subject} in {place} gründlich zu sanieren.",
            "Wer nahe der {subject} in {place} wohnt, erhält einen Brief, der den Zeitplan und die Umleitungen erklärt.",
            "Fachleute halten die {subject} in {place} für stärker beschädigt als gedacht und baten um mehr Zeit.",
            "Das Geld für die {subject} stammt aus einem Topf des Landes, den {place} seit Jahren nicht genutzt hat.",
            "Händler in {place} fürchten, dass die Arbeiten an der {subject} Kunden fernhalten, wollen aber abwarten.",
            "Die Pläne für die {subject} liegen bis zum Monatsende in {place} aus, und Anregungen sind willkommen.",
        ],
        _split("Januar|Februar|März|April|Mai|Juni|Juli|August|September|Oktober|November|Dezember"),
        "{day}. {month}",
        "{day}. {month} {year}",
        _phrases(1),
    ),
    "fr": Language(
        _split("bibliothèque|passerelle|halle|piscine|clinique|gare|galerie|crèche|digue|mairie"),
        _split("Aubry|Belval|Corbeil|Dormans|Étival|Fresnay|Givry|Honfleur|Issoire|Joigny|Lormes|Meaux"),
        "Le conseil vote les travaux de la {subject} de {place}",
        [
            "Le conseil a décidé de réparer la {subject} de {place}, au terme d'un débat qui a duré toute la soirée.",
            "Les riverains de la {subject} de {place} recevront une lettre qui explique le calendrier et les déviations.",
            "Selon les ingénieurs, la {subject} de {place} est plus abîmée que prévu, et il leur faudra plus de temps.",
            "L'argent de la {subject} vient d'un fonds régional, que {place} n'avait pas sollicité depuis des années.",
            "Les commerçants de {place} craignent que le chantier de la {subject} éloigne les clients, mais ils attendront.",
            "Les plans de la {subject} sont exposés à {place} jusqu'à la fin du mois, et chacun peut donner son avis.",
        ],
        _split("janvier|février|mars|avril|mai|juin|juillet|août|septembre|octobre|novembre|décembre"),
        "{day} {month}",
        "{day} {month} {year}",
        _phrases(2),
    ),
    "zh": Language(
        _split("图书馆|人行桥|菜市场|体育场|卫生院|汽车站|博物馆|幼儿园|防洪堤|大剧院"),
        _split("安平镇|白沙镇|长乐镇|东湖镇|凤山镇|高桥镇|河口镇|金塘镇|开元镇|龙泉镇|梅林镇|南岭镇"),
        "关于{place}{subject}维修改造工程的公告",
        [
            "经过长时间的讨论，会议决定对{place}的{subject}进行全面维修，并要求有关部门尽快拿出方案。",
            "住在{place}{subject}附近的居民将收到一封信，信中会说明施工的时间安排和绕行的路线。",
            "工程人员发现，{place}{subject}的损坏程度比原先估计的更严重，因此希望适当延长工期。",
            "{subject}的维修资金来自省级专项基金，{place}已经有好几年没有申请过这项基金了。",
            "{place}的商户担心{subject}施工会影响生意，不过他们表示愿意先等一等，看看实际情况。",
            "{subject}的设计图纸将在{place}展出到本月底，欢迎广大群众前来参观并提出宝贵意见。",
        ],
        [f"{month}月" for month in range(1, 13)],
        "{month}{day}日",
        "{year}年{month}{day}日",
        _phrases(3),
    ),
}
AUTHORS = _split("tern_42|oakleaf|Plover|mossy7|Kestrel")
