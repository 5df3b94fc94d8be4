"""The demo site's articles. The town and its news are invented."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal


@dataclass(frozen=True)
class Story:
    path: str
    title: str
    day: date
    paragraphs: tuple[str, ...]


@dataclass(frozen=True)
class Section:
    path: str
    name: str
    language: Literal["en", "zh"]
    delivery: Literal["static", "load_more", "shell"]
    stories: tuple[Story, ...]


_FRAMES = {
    "en": (
        "{0} to {1} in spring",
        "The {2} will {1} in spring, the town council said on {3:%A}, after a winter of meetings and surveys.",
        "Work on the {2} is expected to take {4} weeks. Residents who live nearby will get a letter that "
        "explains the timetable, the detours and whom to call.",
        "Plans for the {2} are on show in the town hall until the end of the month, and comments are welcome.",
    ),
    "zh": (
        "{0}将于春季{1}",
        "记者从镇政府获悉，经过一个冬天的调研和讨论，{0}将于今年春季{1}，相关准备工作已经基本完成。",
        "据介绍，{0}的工程预计持续{4}周。施工期间，周边居民将收到书面通知，了解时间安排、绕行路线和咨询电话。",
        "{0}的方案即日起在镇政务大厅公示，公示期到本月底结束，欢迎居民提出意见和建议。",
    ),
}
_CHANGES = {
    "en": ("reopen", "get a new roof", "extend its hours", "switch to solar power", "double in size"),
    "zh": ("重新开放", "完成改造", "延长开放时间", "改用太阳能供电", "扩建"),
}


def _section(
    path: str,
    name: str,
    language: Literal["en", "zh"],
    delivery: Literal["static", "load_more", "shell"],
    places: str,
) -> Section:
    stories = []
    for number, place in enumerate(places.split(", ")):
        day = date(2024, 3, 28) - timedelta(days=3 * number)
        facts = place, _CHANGES[language][number % 5], place.lower(), day, number + 3
        title, *paragraphs = (frame.format(*facts) for frame in _FRAMES[language])
        name_in_url = place.lower().replace(" ", "-") + "/" if language == "en" else f"{5200 - number}.html"
        stories.append(Story(f"{path}{day:%Y/%m}/{name_in_url}", title, day, tuple(paragraphs)))
    return Section(path, name, language, delivery, tuple(stories))


STATIC_SECTIONS: tuple[Section, ...] = (
    _section(
        "/news/",
        "Town news",
        "en",
        "static",
        "Harbour library, Old fish market, Riverside pool, North clinic, Ferry terminal, Hill school, "
        "Music hall, Bus depot, Community kitchen, Lighthouse museum, Fire station, Sports centre",
    ),
    _section(
        "/zh/",
        "本地新闻",
        "zh",
        "static",
        "港口图书馆, 老街菜市场, 河滨游泳馆, 城北卫生院, 轮渡码头, 山前小学, 工人文化宫, 公交总站, "
        "社区食堂, 灯塔博物馆",
    ),
)
SCRIPTED_SECTIONS: tuple[Section, ...] = (
    _section(
        "/parks/",
        "Parks",
        "en",
        "load_more",
        "Rose pavilion, Boat house, Bird hide, Tea garden, Palm house, Skate hall, Bandstand cafe, Seed bank",
    ),
    _section(
        "/app/",
        "Projects",
        "en",
        "shell",
        "Tool library, Repair shop, Youth theatre, Cycle hub, Print studio",
    ),
)
