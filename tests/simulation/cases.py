"""One named scenario for each habit, and for each of its main variations."""

from dataclasses import replace

from tests.simulation.habits import changes, disguises, troubles
from tests.simulation.plans import Killed, Limited, OutputFails, Plan, Scenario


def _case(each, *habits, recheck=True, gap=1, mode="list", mishaps=(), **plan):
    sites = (Plan(habits=habits, **plan),)
    return Scenario(each=each, recheck=recheck, gap=gap, mode=mode, sites=sites, mishaps=mishaps)


def pages(*habits, **options):
    return _case("page", *habits, **options)


def new_pages(*habits, **options):
    return replace(pages(*habits, **options), recheck=False)


def rows(*habits, form="table", linked=False, **options):
    return _case("row", *habits, form=form, linked=linked, **options)


def posts(*habits, order="oldest", **options):
    return _case("post", *habits, order=order, **options)


FEED = {"form": "rss", "latest_only": True, "linked": True}
NEWS = changes.Publishes()

CASES = {
    # Plain days
    "unchanged_site": pages(),
    "pages_added_edited_and_deleted": pages(NEWS, changes.Edited(what="sentence"), changes.Deleted(place=4)),
    "rows_added_edited_and_deleted": rows(NEWS, changes.Edited(what="status"), changes.Deleted(place=4)),
    "posts_added_edited_and_deleted": posts(NEWS, changes.Edited(what="sentence"), changes.Deleted(place=4)),
    "oldest_first_list_without_dates": new_pages(
        NEWS, order="oldest", dated=False, form="bullets", language="zh"
    ),
    "pages_of_a_json_list": pages(NEWS, form="json", validators="date", language="fr"),
    "pages_of_a_feed": pages(changes.Publishes(count=2), validators="hash", language="de", **FEED),
    "edit_is_undone": pages(changes.Edited(what="longer", undone_after=1)),
    "title_is_corrected": pages(changes.Edited(what="title")),
    "deleted_page_comes_back": pages(changes.Deleted(back_after=4)),
    "old_entry_is_bumped": rows(disguises.Bumped(), disguises.NumberedRows()),
    "two_lists_with_a_start_url_each": rows(disguises.TwoLists(), changes.Deleted()),
    # Bad days
    "site_is_down": pages(NEWS, troubles.Down(lasts=2)),
    "connections_are_dropped": rows(NEWS, troubles.Down(how="dropped", part="later pages")),
    "every_article_is_not_found_for_days": pages(troubles.Down(how="404", part="articles", lasts=4)),
    "article_is_not_found_once": pages(troubles.NotFoundOnce()),
    "thread_is_blank_for_a_day": posts(troubles.Down(how="blank")),
    "feed_is_cut_inside_a_character": rows(
        disguises.TokenInLinks(), troubles.ListCut(), language="zh", count=12, **FEED
    ),
    "first_run_is_killed": new_pages(NEWS, mishaps=(Killed(run=0, after=6),)),
    "recheck_is_killed": pages(NEWS, changes.Edited(what="sentence"), mishaps=(Killed(after=9),)),
    "output_fails": pages(
        NEWS, changes.Edited(what="sentence"), changes.Deleted(place=4), mishaps=(OutputFails(),)
    ),
    # Entries that could be lost
    "back_dated_entry_on_page_3": new_pages(changes.BackDated(), count=12),
    "entries_behind_a_stale_page": new_pages(
        changes.Publishes(every=1, count=4, times=3), troubles.StaleCopy(part="second page")
    ),
    "entries_behind_a_cut_page": new_pages(troubles.ListCut(run=0, page=2)),
    "entries_behind_pinned_ones": new_pages(NEWS, disguises.Pinned(run=2, count=4)),
    "entry_moves_up_between_requests": new_pages(troubles.ShiftsWhileRead(run=0, page=2), count=12),
    "entry_moves_up_between_runs": new_pages(
        changes.Deleted(run=1, count=2), count=12, mishaps=(Limited(run=0, setting="max_pages"),)
    ),
    "order_of_the_list_changes": new_pages(changes.Publishes(every=5), disguises.Reordered()),
    "entries_differ_only_in_session_id": new_pages(disguises.TellingParameter()),
    "entries_differ_only_in_a_campaign_name": new_pages(disguises.TellingParameter(name="utm_content")),
    "redirecting_address_is_used_again": pages(
        changes.AddressReused(run=4, place=4), changes.MovedAndEdited(place=4)
    ),
    "stale_copy_at_an_address_used_again": pages(
        troubles.StaleCopy(part="articles"), changes.AddressReused(run=3), mishaps=(Killed(run=0),)
    ),
    "notices_share_a_standard_text": new_pages(changes.StandardText()),
    "notices_share_a_text_and_a_heading": new_pages(changes.StandardText(has_own_heading=False)),
    "address_is_used_again": new_pages(changes.AddressReused()),
    "address_is_used_again_as_the_start_url_changes": new_pages(
        changes.AddressReused(), disguises.StartUrlRespelled(how="query")
    ),
    "listed_entry_fails_for_over_30_days": new_pages(troubles.NewEntryFails(), gap=7),
    "start_url_is_respelled": pages(disguises.StartUrlRespelled(), changes.Edited(run=3, what="sentence")),
    "start_url_of_rows_is_respelled": rows(disguises.StartUrlRespelled()),
    "start_url_is_changed": pages(
        disguises.StartUrlRespelled(how="other path"), changes.Edited(run=3, place=7, what="sentence")
    ),
    "feed_overflows": new_pages(changes.Overflows(), **FEED),
    "later_page_leads_to_page_1_on_the_first_run": new_pages(troubles.PagerLoops(run=0)),
    "later_page_is_a_copy_of_page_1": new_pages(troubles.PagerLoops(run=0, how="copy")),
    # Known things that could come as new
    "token_in_links": pages(disguises.TokenInLinks()),
    "token_in_the_links_of_rows": rows(disguises.TokenInLinks(where="k"), linked=True),
    "position_in_links": new_pages(NEWS, disguises.TokenInLinks(where="position")),
    "article_moves": pages(disguises.Moved()),
    "site_moves": pages(disguises.SiteMoves(to="new-{}")),
    "rows_with_a_countdown": rows(disguises.Countdown()),
    "rows_with_a_view_count": rows(disguises.Counter(), language="zh"),
    "json_rows_with_an_id_and_a_score": rows(disguises.Counter(name="score"), form="json", referenced=True),
    "first_page_again_with_other_scores": rows(
        disguises.Counter(name="score", pace="request"), troubles.PagerLoops(), form="json"
    ),
    "column_is_renamed": rows(disguises.ColumnRenamed(), referenced=True),
    "column_of_references_is_renamed": rows(disguises.ColumnRenamed(column="reference"), referenced=True),
    "row_gains_a_link": rows(disguises.GainsLink()),
    "two_rows_with_one_title_and_day": rows(changes.Twins(run=2), changes.Deleted(run=4, place=2)),
    "post_with_no_anchor_is_deleted": posts(changes.Deleted(), linked=False, page_size=0),
    # Edits
    "day_of_a_visit_is_changed": pages(changes.Edited()),
    "quantity_is_corrected": pages(changes.Edited(what="quantity"), language="de"),
    "quantity_of_a_row_is_corrected": rows(changes.Edited(what="quantity")),
    "number_labelled_like_a_counter_is_corrected": pages(changes.Edited(what="shares")),
    "advert_changes_daily": pages(disguises.Advert()),
    "most_read_line_changes_daily": pages(
        disguises.Advert(wording="most read", differs_by_page=True), language="fr"
    ),
    "advert_leaves_the_body": pages(
        disguises.Advert(
            wording="most read", position="bottom", markup='<p><a href="/">{}</a></p>', differs_by_page=True
        ),
        language="de",
        seed=7,
    ),
    "advert_in_the_frame": rows(disguises.Advert(position="frame", pace="request")),
    "edit_beside_an_advert": pages(disguises.Advert(pace="request"), changes.Edited(what="sentence")),
    "countdown_in_articles": pages(disguises.Countdown(position="middle")),
    "countdown_in_the_row_of_a_late_page": pages(disguises.Countdown(), troubles.NewEntryFails()),
    "counter_in_articles": pages(disguises.Counter(name="followers", position="middle")),
    "badge_wears_off_an_article": pages(disguises.Badge()),
    "badge_wears_off_a_row": rows(disguises.Badge()),
    "relative_dates_of_posts": posts(disguises.RelativeDates()),
    "dates_in_another_format": rows(disguises.DatesRestyled()),
    "dates_in_another_zone": pages(disguises.DatesRestyled(zones=(0, 2))),
    "redesign": pages(disguises.Redesign(adds_line=True, form="bullets")),
    "redesign_of_a_thread": posts(disguises.Redesign()),
    "stale_copy_of_an_article": pages(troubles.StaleCopy(part="articles")),
    "paywall_for_a_night": pages(troubles.TextWithheld()),
    "teaser_with_no_message": pages(troubles.TextWithheld(how="teaser")),
    "apology_in_every_article": pages(troubles.TextWithheld(how="apology under title")),
    "apology_in_one_article": pages(troubles.TextWithheld(how="apology", everywhere=False)),
    "article_is_cut_short": pages(troubles.TextWithheld(how="cut", everywhere=False)),
    "article_redirects_to_another": pages(troubles.TextWithheld(how="other article", everywhere=False)),
    "conditional_request_is_redirected": pages(changes.MovedAndEdited(), validators="revision"),
    "edited_post_has_no_anchor_and_a_relative_date": posts(
        disguises.RelativeDates(), changes.Edited(), linked=False, order="newest"
    ),
    "pinned_row_on_a_site_that_moves": rows(
        disguises.Pinned(on_every_page=True),
        disguises.SiteMoves(to="news.{}"),
        form="cards",
        linked=True,
        recheck=False,
    ),
    "pinned_row_differs_on_a_stale_page": rows(
        disguises.Pinned(on_every_page=True), troubles.StaleCopy(part="first page", place=0), order="oldest"
    ),
    "address_with_a_session_id_is_used_again": pages(
        disguises.TellingParameter(), changes.AddressReused(place=7)
    ),
    "cut_page_has_one_whole_card": rows(troubles.ListCut(share=0.3), form="cards", linked=True, page_size=4),
    "cut_page_has_one_whole_entry": pages(troubles.ListCut(share=0.45)),
    "message_in_place_of_a_thread": posts(troubles.Down(how="message"), linked=False, page_size=0),
    "edit_in_the_line_of_a_counter": rows(
        changes.Edited(what="quantity"), disguises.Counter(name="score"), form="cards", linked=True
    ),
    "new_article_is_paywalled_for_a_night": pages(NEWS, troubles.TextWithheld()),
    "repeated_opening_post_is_stale": posts(
        disguises.Pinned(on_every_page=True), troubles.StaleCopy(part="first page", place=0)
    ),
    "stale_page_repeats_an_edited_post": posts(
        troubles.StaleCopy(part="first page", place=3), order="newest", page_size=4
    ),
    "two_sites_show_the_same_thread": Scenario(
        each="post",
        sites=(
            Plan(language="zh", count=6, page_size=4, habits=(troubles.ListCut(run=0),)),
            Plan(language="zh", seed=4),
        ),
    ),
    "redesign_splits_a_value_into_columns": pages(disguises.Redesign(form="table"), referenced=True),
    # Removals
    "row_moves_up_while_the_list_is_read": rows(troubles.ShiftsWhileRead()),
    "row_is_pushed_off_a_feed": rows(NEWS, **FEED),
    "row_is_pushed_off_the_latest": rows(NEWS, latest_only=True),
    "first_of_the_latest_rows_is_deleted": rows(changes.Deleted(place=0), latest_only=True),
    "deleted_rows_return_to_the_latest": rows(
        changes.Deleted(place=0, count=2, back_after=1), latest_only=True
    ),
    "thread_is_not_found_for_a_day": posts(troubles.Down(how="404"), page_size=0),
    "later_page_is_a_message_beside_a_sidebar": pages(
        troubles.Down(part="later pages", how="message"), sidebar="box"
    ),
    "feed_is_a_message_beside_a_sidebar": new_pages(
        troubles.Down(lasts=4, how="message"), sidebar="box", **FEED
    ),
    "rows_of_a_cut_page": rows(troubles.ListCut(page=3)),
    "rows_of_a_stale_page": rows(changes.Publishes(), troubles.StaleCopy(part="first page"), referenced=True),
    "thread_is_short_for_a_day": posts(troubles.ListShort(), count=6, page_size=0),
    "two_lists_under_one_start_url": rows(disguises.TwoLists(), changes.Deleted(), mode="site", linked=True),
    "deleted_article_redirects_to_the_list": pages(changes.Deleted(how="list")),
    "deleted_article_redirects_home": pages(changes.Deleted(how="home")),
    "last_rows_are_deleted": rows(changes.Deleted(place=-1, count=3)),
    "mass_removal": rows(changes.Deleted(count=7), count=12),
    "mass_removal_with_runs_far_apart": pages(changes.Deleted(count=7), count=12, gap=10),
    "emptied_json_list": rows(changes.Emptied(), form="json", linked=True),
    "emptied_list_beside_a_sidebar": pages(changes.Emptied(), sidebar="box"),
}
