"""The words that generated pages are made of. Each entry lists its choices, parted by "|"."""

from __future__ import annotations

_ENGLISH = {
    "clauses": "the council met on the quay|work on the bridge starts in spring|residents asked for more buses|"
    "the old mill will house a school|we tried three kinds of flour|nobody expected the river to rise|"
    "applications close at the end of term|the new release fixes two crashes|tickets cost less than last year|"
    "she has kept bees for a decade|the report runs to forty pages|parking stays free at weekends|"
    "I rebuilt the shed from scrap|volunteers should bring gloves|the pool is shut for repairs|"
    "prices fell for a third month|our team moved to a smaller office|the path is steep but well marked",
    "topics": "Harbour|Orchard|Night market|Bus route|Water supply|Choir|Budget|Museum|Ferry|Allotment|Clinic|Tram",
    "events": " plan approved| opens to visitors| faces a long delay| gets a new home|: what changes| notes| review",
    "menu": "Home|News|About us|Services|Events|Contact|Archive|Sport|Culture|Opinion|Jobs|Projects|Help|Search",
    "sites": "Eastmere Gazette|Tollgate Borough Council|Pebble and Twine|The Moorside Post|Quarry Notes",
    "people": "Anna Birch|Tomas Reyle|Priya Nandan|Joel Okafor|Mei Lindqvist|Ruth Adeyemi|Carl Vessey",
    "by": "By |by |Written by |Author: |Posted by ",
    "published": "||Published |Posted on |Date: |Published: ",
    "updated": "Updated |Last updated: |Last modified ",
    "extras": "Views: 412|4 min read|3 comments|Source: Wire Service|Filed under News",
    "tools": "Share|Facebook|Twitter|Print|Email|Copy link",
    "related": "Related articles|Read more|Most popular|You may also like|Recent posts|Trending",
    "comments": "Comments|3 comments|Reader comments|Responses",
    "reply": "Reply",
    "steps": "Previous: |Next: ",
    "closing": "Tags: town, notes|Was this page helpful?|Subscribe to our newsletter for weekly updates.|"
    "This post is licensed under CC BY 4.0 by the author.|Share this article with your friends|Back to top",
    "legal": "© 2024 All rights reserved. No part of this site may be copied without written consent.|"
    "We use cookies to count visits and remember your choices. By going on you accept our privacy policy.|"
    "Registered office: 14 Mill Lane. Telephone 01632 960 441. Open Monday to Friday, nine to five.",
    "trail": "You are here: |",
    "formats": "%B %d, %Y|%d %B %Y|%Y-%m-%d|%b %d, %Y %I:%M %p|%d %b %Y, %H:%M",
    "marks": ", |. ",
}
_CHINESE = {
    "clauses": "会议听取了各部门的工作汇报|今年全县粮食产量再创新高|请各单位于月底前报送材料|"
    "施工期间部分路段实行交通管制|"
    "活动吸引了上千名市民参加|该项目预计明年建成投用|我把旧电脑改成了家用服务器|现将有关事项通知如下|"
    "记者在现场看到秩序井然|村民的收入比去年多了两成|逾期不再受理|学校将组织两轮考核|这个办法试了几次都不行|"
    "负责人表示将继续加大投入|公示期为五个工作日|沿线群众出行更加方便|配置文件改好后需要重启服务",
    "topics": "我市|县教育局|城北新区|高新区管委会|市第二医院|青山镇|省交通厅|我校|东湖社区",
    "events": "召开安全生产工作会议|关于调整办公时间的公告|开展秋季植树活动|公开招聘工作人员公示|"
    "迎来首批游客|发布年度报告",
    "menu": "首页|政务公开|新闻中心|通知公告|办事服务|互动交流|机构设置|政策法规|联系我们|专题专栏|财经|教育|归档",
    "sites": "临溪县人民政府|江城日报|云岭职业技术学院|北川新闻网|半亩笔记|海棠市水务局",
    "people": "王晓岚|李承宇|陈思|赵文博|周雨桐|欧阳明|黄立",
    "by": "作者：|记者 |文/|撰稿：|作者:|本报记者 ",
    "published": "||发布时间：|时间：|发布日期：|日期：|发表于 ",
    "updated": "更新时间：|最后修改：|更新于 ",
    "extras": "来源：本站|浏览次数：318|点击：57|字号：大 中 小|信息来源：办公室|编辑：孙宁|阅读 1204",
    "tools": "分享到|微信|微博|【打印】|【关闭窗口】|收藏|返回顶部",
    "related": "相关新闻|热门推荐|延伸阅读|最新文章|相关链接|点击排行",
    "comments": "网友评论|最新评论|全部留言",
    "reply": "回复",
    "steps": "上一篇：|下一篇：",
    "closing": "责任编辑：刘洋|（责编：何静、马超）|扫码关注我们的微信公众号|标签：民生 城建|审核：吴刚 校对：郑洁|"
    "免责声明：本文仅代表作者观点，与本站无关，转载请注明出处。|本文采用署名许可协议，转载请注明来源。|"
    "用手机扫一扫查看本页",
    "legal": "版权所有 未经书面授权禁止转载 备案号：ICP备00000000号|"
    "主办单位：办公室 承办单位：信息中心 网站标识码：0000000000|"
    "地址：人民路18号 邮编：100000 电话：010-00000000，建议使用新版浏览器访问本站。",
    "trail": "当前位置：|您的位置：|",
    "formats": "%Y-%m-%d|%Y-%m-%d %H:%M|%Y年%m月%d日 %H:%M|%Y-%m-%d %H:%M:%S|%Y/%m/%d|%Y年%m月%d日",
    "marks": "，|。",
}
_JAPANESE = {
    "clauses": "市は来月から受付を始めます|会場には多くの人が集まりました|工事の間は通行できません|"
    "申込書を窓口に提出してください|"
    "今年は収穫が二週間ほど早まりました|設定を変えたら動くようになった|参加費は無料です|"
    "担当者は効果を期待していると話した|"
    "雨の場合は翌日に延期します|久しぶりに山へ行ってきた|対象は市内に住む小学生です|定員になりしだい締め切ります",
    "topics": "市民プール|秋の文化祭|路線バス|子育て講座|港の朝市|防災訓練|水道料金",
    "events": "のお知らせ|を開催します|が新しくなります|について|の参加者を募集|、来春から見直しへ",
    "menu": "ホーム|くらし|お知らせ|観光|市政情報|お問い合わせ|サイトマップ|社会|経済|スポーツ|アクセス",
    "sites": "朝凪市公式ホームページ|北浜新聞|こもれび日記|青葉町",
    "people": "山田花子|佐藤健一|高橋みどり|中村涼",
    "by": "著者：|執筆：|文：|投稿者：",
    "published": "||公開日：|掲載日：|投稿日：",
    "updated": "更新日：|最終更新：",
    "extras": "ページ番号：1024|カテゴリー：日記|コメント(2)",
    "tools": "シェア|ツイート|印刷する|LINEで送る|ブックマーク",
    "related": "関連記事|よく読まれている記事|新着情報|関連リンク",
    "comments": "コメント|コメント一覧",
    "reply": "返信",
    "steps": "前の記事：|次の記事：",
    "closing": "この情報は参考になりましたか？|タグ：地域 行事|ページの先頭へ戻る|この記事をシェアする|"
    "ご意見をお聞かせください。",
    "legal": "掲載の記事・写真の無断転載を禁じます。著作権は当サイトに属します。|"
    "〒000-0000 本町1丁目2番3号 電話：000-000-0000 開庁時間は平日の午前9時から午後5時まで",
    "trail": "現在の位置：|",
    "formats": "%Y年%m月%d日|%Y.%m.%d|%Y/%m/%d %H:%M|%Y年%m月%d日 %H時%M分",
    "marks": "、|。",
}
PHRASES = {
    language: {name: choices.split("|") for name, choices in phrases.items()}
    for language, phrases in (("en", _ENGLISH), ("zh", _CHINESE), ("ja", _JAPANESE))
}
CLASSES = {
    "top": "header|top|head|banner|masthead",
    "menu": "nav|menu|navbar|daohang",
    "trail": "breadcrumb|position|crumbs|location|weizhi",
    "article": "article|post|main|detail|news|left|entry",
    "title": "title|tit|headline|bt|article-title|post-title",
    "info": "info|meta|source|time|byline|date|ly",
    "body": "content|article-body|text|zoom|entry-content|con|editor|zw|nr",
    "tools": "share|tools|social|fx",
    "related": "related|recommend|list|more|hot",
    "comments": "comments|comment-list|pinglun|discussion",
    "side": "sidebar|right|side|aside",
    "bottom": "footer|bottom|foot|copyright",
}
