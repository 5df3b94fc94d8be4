"""Words that mark boilerplate, in many languages, so that what is learned in one carries over to the rest."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from .lexicon import Table, line_words
from .words import words_of

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ...document.tree import Tree

# A Chinese, Japanese or Korean cue is a pair of characters.
_CUES = {
    "sharing": """share tweet facebook twitter whatsapp linkedin pinterest telegram print teilen drucken partager
    imprimer compartir imprimir compartilhar condividi delen udostępnij paylaş поделиться 分享 打印 关闭 收藏 扫码
    扫一 维码 微信 点赞 打赏 字号 字体 顶部 纠错 シェ ツイ 印刷 공유""",
    "elsewhere": """related recommended popular previous next also more lesen weiterlesen auch mehr ähnliche
    nächster vorheriger lire aussi suivant précédent también relacionadas lee leia leggi anche lees czytaj zobacz
    les også læs läs också lue přečtěte baca juga xem thêm ayrıca ilgili
    читайте также похожие предыдущая следующая 相关 推荐 上一 下一 热门 延伸 返回 更多 相關 関連 次の 一覧 관련""",
    "credit": """photo image credit getty source author posted published updated tags tagged categories filed
    foto bild quelle autor veröffentlicht aktualisiert schlagwörter kategorie auteur publié fuente publicado fonte
    фото источник автор теги опубликовано 编辑 责编 来源 作者 标签 发布 浏览 点击 审核 校对 供稿 編輯 來源 投稿
    タグ カテ 更新 写真 사진""",
    "legal": """© copyright reserved cookie cookies privacy disclaimer affiliate license licensed datenschutz
    impressum rechte droits derechos diritti direitos защищены лицензией 版权 声明 转载 许可 版權 著作 転載 무단""",
    "offer": """subscribe newsletter sign advertisement sponsored donate follow login register anzeige werbung
    abonnieren abo anmelden folgen publicité abonnez publicidad suscríbete pubblicità publicidade reklama reklam
    реклама подписывайтесь подпишитесь 广告 订阅 关注 登录 注册 廣告 広告 登録 광고 구독""",
    "comments": """comment comments reply replies kommentar kommentare antworten commentaire commentaires
    comentarios commenti comentários komentarze комментарии комментариев 评论 回复 留言 評論 コメ 返信 댓글""",
}


def cue_counts(tree: Tree) -> dict[str, NDArray[np.float32]]:
    """Return for each kind of cue how many of its words each line starts with."""
    return dict(zip(_CUES, _cue_table().look_up(tree.once(line_words))[0].copy(), strict=True))


@cache
def _cue_table() -> Table:
    """Return a table with a row for each kind of cue."""
    cues = [(row, word) for row, words in enumerate(_CUES.values()) for word in words.split()]
    words = words_of([word for _, word in cues])
    first_words = np.unique(words.owner, return_index=True)[1]
    hashes, column = np.unique(words.hashes[first_words], return_inverse=True)
    values = np.zeros((len(_CUES), len(hashes)), np.float16)
    values[[row for row, _ in cues], column] = 1
    return Table(hashes, values)
