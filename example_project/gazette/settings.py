BOT_NAME = "gazette"
SPIDER_MODULES = ["gazette.spiders"]
ROBOTSTXT_OBEY = True
LOG_LEVEL = "INFO"

ADDONS = {"scrapy_autoextract.Addon": 500}
