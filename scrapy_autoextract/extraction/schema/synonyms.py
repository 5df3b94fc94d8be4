"""What pages call common fields.

Each entry is a concept, the form that its values must have (in brackets), and its terms. Terms after the semicolon
are looser: they count only where nothing better is found. schema.org's properties are among the terms.
"""

SYNONYMS = """
title: name, headline, titel, titre, título, titolo, nom, nombre, nome, naam, название, заголовок,
    наименование, 标题, 標題, 名称, 名稱, 题目, タイトル, 件名, 題名, 제목; subject, heading, full name, 姓名,
    氏名, 名前
author: writer, written by, byline, posted by, autor, autorin, verfasser, auteur, autore, автор, 作者, 著者,
    撰稿, 저자, 작성자; creator, by, submitted by, reporter, 记者, 发布人
published [date]: date published, publication date, publish date, pub date, published at, published on,
    posted, posted on, posted at, date posted, published time, issue date, issued, veröffentlicht,
    erscheinungsdatum, date de publication, date de parution, publié le, fecha de publicación,
    data de publicação, data di pubblicazione, дата публикации, 发布日期, 发布时间, 发文日期, 公告日期,
    公告时间, 出版日期, 出版时间, 發布日期, 公開日, 掲載日, 発行日, 公告日, 投稿日, 등록일, 게시일; date,
    datetime, release date, upload date, created, date created, datum, fecha, data, дата, 日期, 日付
date [date]: datetime, datum, fecha, data, дата, 日期, 日付, 날짜; date published, date posted, published,
    posted, start date, when, 时间, 日時, 发布日期, 发布时间
modified [date]: date modified, updated, last updated, last update, last modified, updated at, modified time,
    aktualisiert, mis à jour, actualizado, обновлено, 更新时间, 更新日期, 更新日, 수정일
released [date]: release date, release, launch date, premiere, veröffentlichung, kinostart, date de sortie,
    sortie, estreno, lançamento, дата выхода, 上映日期, 发行日期, 上市时间, 発売日, 公開日, 출시일;
    date published, published
deadline [date]: closes, closing date, closing, close date, closes on, due, due date, valid through,
    valid until, expires, expiry date, expiration date, apply by, application deadline, submission deadline,
    response deadline, frist, bewerbungsfrist, bewerbungsschluss, angebotsfrist, abgabefrist, date limite,
    date de clôture, fecha límite, fecha de cierre, plazo, prazo, scadenza, sluitingsdatum, срок подачи,
    截止日期, 截止时间, 投标截止时间, 报名截止, 締切, 締切日, 締め切り, 応募締切, 提出期限, 期限, 마감일;
    end date
start [date]: start date, starts, start time, begins, opens, opening date, job start date, beginn, startdatum,
    début, date de début, inicio, fecha de inicio, data di inizio, дата начала, начало, 开始时间, 开始日期,
    開始日, 開催日, 시작일; when
end [date]: end date, ends, end time, ende, enddatum, fin, date de fin, fecha de fin, дата окончания,
    结束时间, 结束日期, 終了日, 종료일
decided [date]: decision date, judgment date, date decided, ruling date, entscheidungsdatum, date de décision,
    裁判日期, 判决日期, 裁判年月日, 判決日
filed [date]: filing date, date filed, submitted, received, application date, 申请日, 立案日期, 出願日
effective [date]: effective date, in force, inkrafttreten, entrée en vigueur, 实施日期, 生效日期, 施行日
born: birth date, date of birth, birthday, dob, geboren, geburtsdatum, naissance, date de naissance,
    nacimiento, fecha de nacimiento, дата рождения, 出生日期, 生日, 出生年月, 生年月日, 생년월일
died: death date, date of death, gestorben, décès, fallecimiento, дата смерти, 逝世日期, 没年月日
birthplace: place of birth, geburtsort, lieu de naissance, lugar de nacimiento, место рождения, 出生地;
    hometown, 籍贯, 出身地
founded: founding date, established, year founded, gegründet, gründung, fondation, fundación, основан,
    成立时间, 成立日期, 設立, 創業, 설립
year [number]: jahr, année, año, ano, anno, jaar, год, 年份, 年, 연도; model year, vehicle model date,
    release year, year built, baujahr, 年式
content: body, text, article body, full text, inhalt, contenu, contenido, текст, 正文, 内容, 本文, 내용
description: beschreibung, descripción, descrição, descrizione, omschrijving, описание, 描述, 简介, 介绍,
    説明, 概要, 설명; summary, abstract, synopsis, overview, about
summary: abstract, synopsis, overview, excerpt, plot, zusammenfassung, résumé, resumen, resumo, аннотация,
    摘要, 要旨, あらすじ; description, 简介, 概要
url [address]: link, permalink, canonical url
website [address]: web site, homepage, web, web address, official site, official website, webseite, internet,
    site web, sitio web, сайт, 网站, 网址, 官网, ホームページ, ウェブサイト, 홈페이지
image [address]: photo, picture, thumbnail, thumbnail url, image url, bild, imagen, 图片, 画像; cover, poster
tags: keywords, schlagwörter, stichwörter, mots clés, étiquettes, etiquetas, palabras clave, теги,
    ключевые слова, 标签, 关键词, 关键字, 主题词, タグ, キーワード, 태그; topics, labels
category: article section, recipe category, application category, kategorie, rubrik, catégorie, categoría,
    categorie, категория, 分类, 类别, 栏目, 主题分类, カテゴリ, カテゴリー, 分類, 분류; section, course, genre
type: kind, typ, art, tipo, soort, тип, вид, 类型, 類型, 种类, 種別, 種類, タイプ, 유형
status: statut, estado, stato, situação, статус, 状态, 狀態, ステータス, 状況, 상태; state, stage,
    event status
language: in language, sprache, langue, idioma, lingua, taal, язык, 语言, 语种, 言語, 언어
source: quelle, fuente, fonte, bron, источник, 来源, 來源, 信息来源, 出典, 출처
reference: ref, reference number, identifier, id, referenz, referenznummer, kennziffer, référence, referencia,
    riferimento, kenmerk, номер, 编号, 編號, 项目编号, 招标编号, 番号, 管理番号, 번호; number, code,
    notice number, tender number, solicitation number, job id, aktenzeichen, expediente, 文号, 索引号
case number: docket, docket number, case id, file number, aktenzeichen, geschäftszahl, numéro de pourvoi,
    expediente, processo, номер дела, 案号, 事件番号, 사건번호; case
document number: 文号, 发文字号, 文件编号, 文書番号
court: gericht, juridiction, tribunal, суд, 法院, 审理法院, 裁判所, 裁判所名, 법원
judge: justice, richter, juge, juez, relator, судья, 法官, 审判长, 裁判官; coram, before, panel
plaintiff: claimant, kläger, demandeur, demandante, истец, 原告; petitioner, appellant
defendant: beklagter, défendeur, demandado, ответчик, 被告; respondent, appellee
outcome: result, disposition, verdict, ergebnis, résultat, resultado, результат, 结果, 結果; decision
company: employer, hiring organization, firm, unternehmen, firma, arbeitgeber, entreprise, société, employeur,
    empresa, azienda, bedrijf, werkgever, компания, работодатель, 公司, 企业, 招聘单位, 用人单位, 会社,
    会社名, 企業名, 社名, 회사, 회사명; organization, recruiter
organization: organisation, institution, organisme, organización, организация, 机构, 单位, 組織, 団体, 기관;
    hiring organization, company, agency, employer, affiliation
agency: authority, issuer, issued by, issuing body, behörde, organismo, ведомство, 发布机构, 发文机关,
    发布单位, 発行機関, 機関名; organization, department, ministry
buyer: purchaser, contracting authority, procuring entity, auftraggeber, vergabestelle, acheteur,
    pouvoir adjudicateur, órgano de contratación, comprador, заказчик, 采购人, 采购单位, 招标人, 発注者,
    発注機関; agency, authority, client, organization
seller: vendor, sold by, supplier, dealer, merchant, verkäufer, anbieter, händler, vendeur, fournisseur,
    vendedor, proveedor, продавец, поставщик, 卖家, 供应商, 販売元, 판매자
department: dept, abteilung, département, departamento, отдел, 部门, 部署, 担当課, 부서; division, unit
organizer: organiser, organized by, hosted by, host, veranstalter, organisateur, organizador, организатор,
    主办, 主办方, 主办单位, 主催, 주최
position: job title, role, occupation, stelle, beruf, poste, puesto, cargo, functie, должность, 职位, 岗位,
    职务, 職種, 役職, ポジション, 직위
salary: base salary, pay, wage, compensation, remuneration, salary range, pay range, pay rate, gehalt,
    vergütung, lohn, salaire, rémunération, salario, sueldo, stipendio, retribuzione, salaris, зарплата,
    заработная плата, 薪资, 薪酬, 工资, 月薪, 薪水, 給与, 給料, 年収, 月給, 時給, 급여, 연봉; 待遇
employment type: job type, contract type, employee type, work type, anstellungsart, vertragsart,
    type de contrat, tipo de contrato, тип занятости, 工作性质, 雇用形態, 고용형태; contract, contrat
experience: experience requirements, berufserfahrung, expérience, experiencia, опыт работы, 工作经验, 经验,
    経験, 경력
education: education requirements, degree, ausbildung, abschluss, formation, educación, образование, 学历,
    学历要求, 学歴, 학력
requirements: qualifications, anforderungen, voraussetzungen, exigences, requisitos, requisiti, требования,
    任职要求, 岗位要求, 応募資格, 자격요건; skills, eligibility, prerequisites, profil
responsibilities: duties, aufgaben, missions, funciones, responsabilidades, обязанности, 岗位职责, 工作职责,
    仕事内容, 業務内容
benefits: job benefits, perks, avantages, beneficios, 福利, 福利厚生
industry: sector, branche, secteur, settore, отрасль, 行业, 所属行业, 業種, 업종
location: job location, place, ort, standort, arbeitsort, einsatzort, lieu, localisation, ubicación, lugar,
    localização, local, luogo, locatie, plaats, место, местоположение, 地点, 地點, 工作地点, 所在地, 位置,
    場所, 勤務地, 위치, 근무지; venue, where, based in, address, city, region, 地区
venue: veranstaltungsort, spielort, salle, recinto, место проведения, 场馆, 会场, 会場, 장소; location, where,
    place, ort, lieu, lugar, 地点, 場所
address: postal address, adresse, anschrift, dirección, endereço, indirizzo, adres, адрес, 地址, 住所, 所在地,
    주소; street address, location
city: address locality, town, locality, stadt, ville, ciudad, cidade, città, stad, город, 城市, 市区町村, 도시
region: address region, province, bundesland, région, provincia, regione, регион, 地区, 省份, 都道府県, 地域,
    지역; state, county
country: address country, land, pays, país, paese, страна, 国家, 国, 국가; country of origin, nation
postcode [number]: postal code, zip, zip code, plz, postleitzahl, code postal, código postal, индекс, 邮编,
    邮政编码, 郵便番号, 우편번호
latitude [number]: lat, 纬度, 緯度
longitude [number]: lng, lon, 经度, 経度
phone [phone]: telephone, tel, telefon, téléphone, tél, teléfono, telefone, telefoon, телефон, тел, 电话,
    联系电话, 電話, 電話番号, 전화, 전화번호; mobile, call, contact number
fax [phone]: telefax, факс, 传真, ファックス
email [email]: e mail, email address, courriel, correo, correo electrónico, эл почта, 邮箱, 电子邮箱,
    电子邮件, メール, メールアドレス, 이메일; mail
contact: contact person, ansprechpartner, kontakt, contacto, contato, контактное лицо, 联系人, 担当者,
    問い合わせ先, 담당자
opening hours: business hours, öffnungszeiten, horaires, horario, часы работы, 营业时间, 开放时间, 営業時間,
    영업시간; hours
price [number]: preis, kaufpreis, prix, precio, preço, prezzo, prijs, cena, цена, 价格, 價格, 售价, 価格,
    値段, 販売価格, 가격; cost, our price, sale price, asking price, price amount, low price, msrp, rrp, fee,
    стоимость, 定价, 料金, 定価
regular price [number]: list price, original price, old price, msrp, rrp, uvp, 原价, 定价, 定価
currency: price currency, währung, devise, moneda, валюта, 币种, 通貨; salary currency
value [number]: amount, contract value, estimated value, wert, auftragswert, betrag, valeur, montant, valor,
    importe, importo, сумма, 金额, 合同金额, 中标金额, 金額, 금액; budget, 预算金额
budget [number]: presupuesto, orçamento, бюджет, 预算, 预算金额, 予算, 予定価格, 예산; estimated value
fee: cost, tuition, admission, gebühr, kosten, eintritt, tarif, frais, coste, стоимость, 费用, 学费, 料金,
    参加費; price
rent [number]: monthly rent, miete, kaltmiete, loyer, alquiler, aluguel, affitto, huur, аренда, 租金, 賃料,
    家賃
brand: make, marke, marque, marca, merk, бренд, марка, 品牌, ブランド, 브랜드; manufacturer, hersteller,
    メーカー
manufacturer: maker, made by, mfr, mfg, hersteller, fabricant, fabricante, produttore, производитель, 制造商,
    厂商, 生产厂家, メーカー, 製造元, 제조사; brand, make
model: modell, modèle, modelo, modello, модель, 型号, 车型, 型番, モデル, 모델
sku: item number, product code, article number, artikelnummer, артикул, 货号, 商品编号, 商品コード, 品番;
    product id, part number, mpn
mpn: part number, manufacturer part number, mfr part, mfg part, herstellernummer
gtin [number]: gtin 13, gtin 12, gtin 14, gtin 8, ean, upc, barcode, jan, 条形码, JANコード
isbn [number]: isbn 13, isbn 10, 书号
isbn 13 [isbn13]: ; isbn, ean, gtin 13
isbn 10 [isbn10]: ; isbn
availability: in stock, stock, available, verfügbarkeit, disponibilité, disponibilidad, наличие, 库存, 在庫,
    재고
condition: item condition, zustand, état, состояние, 成色, 状態
color: colour, farbe, couleur, cor, colore, kleur, цвет, 颜色, 色, カラー, 색상
size: größe, taille, tamaño, talla, tamanho, размер, 尺寸, 尺码, 大小, サイズ, 크기; dimensions, file size
dimensions: measurements, abmessungen, maße, dimensiones, dimensioni, габариты, 外形尺寸, 寸法; size, 尺寸
weight [number]: wt, gewicht, poids, peso, вес, 重量, 体重, 重さ, 무게; mass
height [number]: ht, höhe, körpergröße, hauteur, altura, estatura, altezza, высота, рост, 高度, 身高, 高さ,
    身長, 높이
width [number]: breite, largeur, ancho, largura, larghezza, ширина, 宽度, 幅
length [number]: länge, longueur, largo, comprimento, lunghezza, длина, 长度, 長さ
material: werkstoff, matière, matériau, materiale, материал, 材质, 素材, 材質, 소재; fabric
quantity [number]: qty, menge, anzahl, quantité, cantidad, quantidade, количество, 数量, 수량
capacity: kapazität, capacité, capacidad, ёмкость, вместимость, 容量, 定員; maximum attendee capacity
warranty: guarantee, garantie, garantía, гарантия, 保修, 质保, 保証
features: highlights, amenities, amenity feature, ausstattung, merkmale, caractéristiques, características,
    особенности, 特点, 特徴
rating: rating value, aggregate rating, average rating, user rating, bewertung, valoración, puntuación,
    avaliação, рейтинг, оценка, 评分, 評価, 평점; score, stars, review rating, note
review count [number]: number of reviews, bewertungen, 评论数, 评价数, レビュー数; rating count, reviews,
    votes
views [number]: view count, hits, aufrufe, vues, visitas, просмотры, 浏览量, 浏览次数, 阅读量, 点击数, 閲覧数,
    조회수
publisher: published by, verlag, herausgeber, éditeur, editorial, editora, editore, uitgever, издательство,
    出版社, 出版者, 発行元, 출판사; imprint
editor: edited by, redakteur, редактор, 编辑, 责任编辑, 編集
translator: translated by, übersetzer, traducteur, traductor, переводчик, 译者, 訳者, 翻訳
pages [number]: number of pages, page count, print length, seiten, seitenzahl, páginas, pagine, страниц, 页数,
    ページ数, 쪽수
format: book format, binding, einband, formato, формат, 装帧, 格式, 形式, 判型
edition: book edition, auflage, édition, edición, издание, 版次
series: reihe, serie, collection, серия, 丛书, 系列, シリーズ
journal: journal title, periodical, zeitschrift, revue, revista, журнал, 期刊, 雑誌名
genre: género, genere, жанр, ジャンル, 장르; 类型, category
director: directed by, regie, regisseur, réalisateur, réalisation, dirección, direção, regia, режиссёр, 导演,
    導演, 監督, 감독
cast: actor, starring, darsteller, besetzung, acteurs, reparto, elenco, в ролях, 主演, 演员, 出演, キャスト,
    출연; stars
producer: produced by, produzent, producteur, productor, продюсер, 制片人, プロデューサー
artist: by artist, performer, künstler, interpret, artiste, artista, исполнитель, 歌手, 艺术家, アーティスト
content rating: age rating, rated, certificate, certification, mpaa, mpaa rating, fsk, altersfreigabe, 分级
duration: runtime, running time, dauer, laufzeit, durée, duración, duração, durata, продолжительность, 时长,
    片长, 期间, 期間, 上映時間; length, total time
ingredients [text]:
    recipe ingredient, zutaten, ingrédients, ingredientes, ingredienti, ingrediënten, ingredienser,
    składniki, suroviny, hozzávalók, malzemeler, ингредиенты, состав, 食材, 用料, 配料, 原料, 材料, 재료;
    what you need, you will need
instructions [text]:
    recipe instructions, directions, method, steps, preparation, zubereitung, anleitung,
    préparation, étapes, preparación, instrucciones, elaboración, modo de preparo, preparazione, procedimento,
    bereiding, bereidingswijze, przygotowanie, приготовление, 做法, 步骤, 作り方, 手順, 만드는 법; procedure,
    how to make
servings: recipe yield, yield, serves, portions, makes, portionen, personnes, raciones, porciones, porções,
    порции, 份量, 分量, 人数
prep time: preparation time, vorbereitungszeit, arbeitszeit, temps de préparation, tiempo de preparación,
    准备时间, 準備時間
cook time: cooking time, kochzeit, backzeit, temps de cuisson, tiempo de cocción, 烹饪时间, 調理時間
total time: ready in, gesamtzeit, temps total, tiempo total, 总时间, 所要時間
cuisine: recipe cuisine, serves cuisine, küche, cocina, cucina, кухня, 菜系
calories [number]: kcal, kalorien, calorías, калорийность, 热量, 卡路里, カロリー; energy
area [number]: floor size, floor area, living area, square feet, sqft, fläche, wohnfläche, surface,
    superficie, área, oppervlakte, площадь, 面积, 建筑面积, 面積, 専有面積, 면적
rooms [number]: number of rooms, zimmer, pièces, locali, kamers, комнат, 户型, 間取り
bedrooms [number]: number of bedrooms, beds, schlafzimmer, chambres, dormitorios, habitaciones, quartos,
    спальни, 卧室
bathrooms [number]: number of bathrooms total, baths, badezimmer, salles de bain, baños, banheiros, 卫生间
floor: floor level, storey, etage, planta, этаж, 楼层, 階
year built [number]: built, construction year, baujahr, année de construction, año de construcción,
    год постройки, 建成年代, 築年月
engine: vehicle engine, motor, moteur, motore, двигатель, 发动机, エンジン, 엔진
power [number]: horsepower, leistung, puissance, potencia, potenza, мощность, 功率, 出力
transmission: vehicle transmission, gearbox, getriebe, boîte de vitesses, cambio, коробка передач, 变速箱,
    ミッション
mileage [number]: mileage from odometer, odometer, kilometerstand, kilométrage, kilometraje, пробег, 里程,
    走行距離
fuel: fuel type, kraftstoff, carburant, combustible, топливо, 燃料
fuel economy [number]: fuel efficiency, fuel consumption, mpg, gas mileage, verbrauch, consommation, consumo,
    расход топлива, 油耗, 燃費
team: club, mannschaft, verein, équipe, equipo, squadra, команда, 球队, チーム, 팀; member of, affiliation
nationality: citizenship, nationalität, nationalité, nacionalidad, гражданство, 国籍, 국적
age [number]: alter, âge, edad, idade, età, возраст, 年龄, 年齢, 나이
gender: sex, geschlecht, sexe, sexo, пол, 性别, 性別, 성별
school: college, university, alumni of, alma mater, hochschule, université, universidad, 学校, 毕业院校, 大学
instructor: teacher, lecturer, taught by, dozent, enseignant, profesor, преподаватель, 讲师, 教师, 講師;
    speaker
level: difficulty, educational level, niveau, schwierigkeit, nivel, dificultad, уровень, 难度, 级别, 難易度
employees [number]: number of employees, company size, headcount, mitarbeiter, effectif, empleados, 员工人数,
    公司规模, 従業員数
population [number]: einwohner, habitants, población, население, 人口, 인구
headquarters: head office, hq, hauptsitz, sitz, siège, sede, 总部, 本社
version: software version, versión, versão, versione, версия, 版本, バージョン, 버전
license: licence, lizenz, licencia, licença, лицензия, 许可证, 许可协议, ライセンス
platform: operating system, os, betriebssystem, plateforme, plataforma, 平台, 操作系统, 対応OS
developer: developed by, entwickler, développeur, desarrollador, разработчик, 开发者, 开发商, 開発元;
    maintainer
assignee: assigned to, zugewiesen an, assigné à, исполнитель, 负责人, 指派给, 担当者; owner
priority: priorität, priorité, prioridad, приоритет, 优先级, 優先度
"""
