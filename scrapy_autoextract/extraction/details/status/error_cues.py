"""The ideas that walls and error pages speak of, each as word stems of many languages.

The models see only the ideas, so what they learn in one language carries over to the rest.
"""

from __future__ import annotations

import re
from functools import cache

# A stem matches at the start of a word; in a script with no spaces, anywhere. "_" is a space.
_STEMS = {
    "page": """page seite página pagina stron stránk stranic strani oldal sida sidan side sivu sayfa
    σελίδ страниц сторінк صفح الصفح דף הדף עמוד העמוד halaman laman trang url link address adres
    dirección indirizzo endereço पृष्ठ पेज 页面 网页 頁面 網頁 链接 網址 ページ 페이지 หน้า""",
    "missing": """404 410 not_found be_found not_find n't_find n't_exist not_exist no_longer
    nothing_here nicht_gefunden existiert_nicht nicht_finden nicht_mehr introuvable non_trouvé
    n'existe no_encontr no_se_encontr no_se_ha_encontr no_existe non_trovat non_esiste não_encontr
    não_foi_encontr não_existe niet_gevonden bestaat_niet niet_vinden nie_znalez nie_istnieje
    nie_została_znalez nenalezen nebyla_nalezena neexistuje nenašl nem_található nem_létezik
    nu_a_fost_găsit nu_există negăsit hittades_inte inte_hitta finns_inte ikke_fundet ikke_funnet
    findes_ikke finnes_ikke fant_ikke ei_löy bulunamad mevcut_değil δεν_βρέθηκε δεν_υπάρχει
    не_найден не_существует не_знайден не_існує не_е_намерен nije_pronađen ne_postoji غير_موجود
    العثور یافت_نشد پیدا_نشد وجود_ندارد לא_נמצא tidak_ditemukan tidak_dapat_ditemukan không_tìm_thấy
    không_tồn_tại नहीं_मिल 不存在 找不到 未找到 已删除 被删除 見つかりません 存在しません 찾을_수_없 존재하지_않 ไม่พบ""",
    "error": """error went_wrong technical problem unavailable 500 502 503 fehler schiefgel
    schief_gel störung nicht_verfügbar nicht_erreichbar erreur problème indisponib salió_mal
    no_disponible errore non_disponibile erro fout misgegaan storing błąd chyb hiba eroare fel feil
    fejl virhe hata σφάλμα ошибк недоступ помилк грешк grešk خطأ خطا שגיאה kesalahan lỗi त्रुटि 错误
    出错 故障 异常 繁忙 錯誤 エラー 障害 오류 ข้อผิดพลาด""",
    "maintenance": """maintenance be_back be_right_back wartung mantenimiento manutenzione
    manutenção onderhoud konserwac przerwa_techniczna prace_techniczne údržb karbantart mentenanț
    underhåll vedlikehold vedligehold huolto bakım συντήρησ обслуживан технические_работы
    технічні_роботи صيان الصيان תחזוק pemeliharaan bảo_trì 维护 維護 メンテナンス 점검 ปรับปรุง""",
    "retry": """try_again later shortly few_minutes temporar reload refresh erneut später
    vorübergehend in_kürze réessay plus_tard de_nuevo más_tarde inténtelo riprova più_tardi
    novamente mais_tarde opnieuw tijdelijk ponownie później znovu později később târziu försök_igen
    senare senere myöhemmin tekrar αργότερα позже повторите временно пізніше لاحق دوباره coba_lagi
    thử_lại 稍后 稍後 重试 刷新 しばらく 再度 잠시 다시_시도 ลองใหม่""",
    "sorry": """sorry oops apolog unfortunately leider entschuldig désolé oups excus lo_sentimos
    disculp spiacent ci_dispiace descul lamentamos helaas przepraszamy niestety omlouv bohužel
    sajnál ne_pare_rău tyvärr beklager valitettavasti üzgün maalesef λυπ извините к_сожалению
    вибачте на_жаль عذر نأسف متأسف מצטער maaf xin_lỗi rất_tiếc 抱歉 对不起 申し訳 죄송 ขออภัย""",
    "home": """home_page homepage front_page go_back search startseite suche accueil recherche
    inicio portada buscador pagina_iniziale página_inicial startpagina zoek główn wyszukiwar úvodní
    hlavní_str főoldal startsida forside etusivu ana_sayfa αρχική главн головн الرئيسية صفحه_اصلی
    beranda trang_chủ 首页 首頁 返回 トップ 홈으로 메인 หน้าแรก""",
    "cookies": """cookie ciasteczk süti eväste kakor informasjonskapsl çerez kolačić куки
    ملفات_تعريف کوکی עוגיות kuki クッキー 쿠키 คุกกี้""",
    "consent": """accept agree consent reject akzeptier zustimm einwillig einverstanden ablehn
    widerruf refus acept rechaz accett acconsent rifiut aceit akkoord toestemming weiger akceptuj
    zgod zgadzam souhlas elfogad hozzájárul acord godkänn samtyck godta samtykke hyväksy suostum
    kabul αποδ συναίν приня согла прийня погодж موافق قبول setuju đồng_ý 同意 接受 동의 ยอมรับ""",
    "tracking": """partner advertis ads tracking personalis personaliz privacy werbung werbefrei
    datenschutz partenaire publicit confidentialité socios publicidad privacidad pubblicit parceiro
    advertentie reklam prywatno soukromí hirdet annons mainon gizlilik διαφημ реклам партн конфиденц
    إعلان iklan quảng_cáo 广告 隐私 廣告 隱私 広告 プライバシー 광고 개인정보""",
    "login": """log_in login sign_in logged signed_in password anmeld einlogg passwort connectez
    connexion mot_de_passe sesión contraseña accedi senha sessão inloggen wachtwoord zaloguj
    logowanie hasło přihl heslo bejelentkez jelszó autentific logga_in logg_inn log_ind kirjaudu
    giriş şifre σύνδεσ войд войти вход пароль авториз увійд تسجيل_الدخول ورود התחבר masuk đăng_nhập
    登录 登入 密码 密碼 ログイン パスワード 로그인 비밀번호 เข้าสู่ระบบ""",
    "subscribe": """subscri abo suscri abbona assina prenumer subskryp předplat előfizet tilaa
    συνδρομ подписк передплат اشتراك berlangganan 订阅 訂閱 会员 購読 会員 구독""",
    "robot": """robot captcha human automated verify denied blocked forbidden mensch verweigert
    humain refusé humano denegado umano negato negado geweigerd człowiek робот запрещ заблок روبوت
    ربات 验证 驗證 拒绝 ロボット 拒否 로봇""",
    "you": """you sie ihre du dein vous votre usted tu tuo você seu sua je jouw uw twoj szukasz vaš
    váš din ditt вы ваш ви 您 你 お探し お客様 ください 주세요 bạn anda please bitte veuillez por_favor""",
}
_PAYWALL_STEMS = {
    "subscribe": _STEMS["subscribe"]
    + " abon assinant előfizető tilaaj pelanggan מנוי للمشتركين 付费 有料 유료",
    "login": _STEMS["login"],
    "read_on": """continue_reading keep_reading read_on full_article full_story the_rest unlock weiterlesen
    weiterzulesen weiter_lesen ganzen_artikel vollständigen freischalten la_suite poursuivre intégralité
    seguir_leyendo sigue_leyendo continuar_leyendo continua_a_leggere continuare_a_leggere continuar_a_ler
    continuar_lendo continue_lendo verder_lezen verder_te_lezen lees_verder czytaj_dalej czytać_dalej dalszą
    dočíst číst_dál celý_článek tovább läs_vidare läsa_vidare fortsätt_läs les_videre lese_videre læs_videre
    læse_videre hele_artik hela_artik jatka_luke lukeaksesi devamı συνεχίσ дочитать продолжить_чтение полностью
    читати_далі لمتابعة 继续阅读 繼續閱讀 全文 解锁 続き 残り 계속""",
    "reserved": """only exclusive already nur exklusiv bereits schon réserv déjà solo sólo exclusiv ya_eres
    riservat già apenas alleen exclusief tylko wyłącznie pouze jen csak endast redan kun allerede vain sadece
    özel μόνο только тільки فقط 仅限 专享 專屬 限定 전용""",
    "other_offer": """newsletter e-mail email inbox rss youtube podcast channel notif comment reply kommentar
    kommentier coment komentar коммент рассылк nieuwsbrief nyhetsbrev boletín 评论 留言 コメント メルマガ 댓글""",
}
_SHORT_STEM = 3  # in characters; a stem this short starts too many other words, so it has to be a whole one
IDEAS = tuple(_STEMS)


def ideas_in(text: str) -> dict[str, int]:
    """Return how many different stems of each idea *text* has.

    >>> ideas_in("Sivua ei löytynyt")["missing"]
    1
    """
    return _counts(text, _notice_patterns())


def paywall_ideas_in(text: str) -> dict[str, int]:
    """Return the counts of `ideas_in`, for the ideas that a request to subscribe uses."""
    return _counts(text, _paywall_patterns())


def _counts(text: str, patterns: dict[str, re.Pattern[str]]) -> dict[str, int]:
    text = text.replace("İ", "i").replace("’", "'").lower()
    return {idea: len(set(pattern.findall(text))) for idea, pattern in patterns.items()}


@cache
def _notice_patterns() -> dict[str, re.Pattern[str]]:
    return {idea: _any_of(stems.split()) for idea, stems in _STEMS.items()}


@cache
def _paywall_patterns() -> dict[str, re.Pattern[str]]:
    return {idea: _any_of(stems.split()) for idea, stems in _PAYWALL_STEMS.items()}


def _any_of(stems: list[str]) -> re.Pattern[str]:
    """Test for the start of a word once, and not for each stem."""
    anywhere = [stem for stem in stems if stem[0] >= "\u0e00" or stem.startswith("n't")]
    starts = [_escaped(stem) + r"\b" * (len(stem) <= _SHORT_STEM) for stem in stems if stem not in anywhere]
    return re.compile("|".join([rf"\b(?:{'|'.join(starts)})", *map(_escaped, anywhere)]))


def _escaped(stem: str) -> str:
    return re.escape(stem).replace("_", " ")
