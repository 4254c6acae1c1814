import datetime as dt

from playwright.sync_api import expect
from support.model_server import verdict

from voyant_core import Assistant, Store, build_report
from voyant_core.records import Check

HOSTILE = (
    "<script>document.title = 'ran'</script> <img src=x onerror=\"document.title = 'ran'\"> "
    "![pixel](https://pixel.invalid/a.png) [press](javascript:alert(1))"
)


def test_the_report_draws_with_the_network_blocked(page, model):
    model.queue("blend", f"The capital of Japan is Osaka. {HOSTILE}")
    model.queue("verify", verdict("fail", notes=[HOSTILE]))
    assistant = Assistant()
    assistant.ask(f"Capital of Japan? {HOSTILE}")
    assistant.ask("Currency of Japan?")
    address = build_report().path.as_uri()
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.route(lambda url: url != address, lambda route: route.abort())

    page.goto(address)

    expect(page.locator("h1")).to_have_text("50.0% of 2 checked turns failed")
    chart = page.locator("section", has_text="By route").locator("svg")
    axis, band, dot = (s.bounding_box() for s in (chart, *map(chart.locator, ("rect", "circle"))))
    assert 50 < band["width"] < axis["width"]
    assert abs(dot["x"] + dot["width"] / 2 - axis["x"] - axis["width"] / 2) < 2

    page.locator(".vy-failure > summary").click()
    page.locator(".vy-claim", has_text="Japan").first.click()
    expect(page.locator(".vy-evidence > div:visible")).to_contain_text("country = Japan")
    page.locator(".vy-claim", has_text="Osaka").click()
    expect(page.locator(".vy-evidence > div:visible")).to_contain_text("capital = Tokyo")

    assert page.locator("script, img, a[href^='javascript']").count() == 0
    assert (requested, page.title().startswith("Voyant")) == ([address], True)
    page.set_viewport_size({"width": 380, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 380


def test_a_thousand_failures_can_be_searched_and_filtered(page, model):
    assistant, store = Assistant(), Store()
    turn = assistant.ask("Currency of Japan?")
    for n in range(1000):
        kind, stage = ("route", "plan") if n % 4 else ("contains", "blend")
        miss = Check(kind=kind, status="failed", stage=stage, expected="x", actual="web")
        fields = {"id": f"t{n}", "thread_id": f"thread-{n:04}", "checks": (miss,)}
        fields["message"] = f"Rain in {'Zürich' if n % 10 == 0 else 'Oslo'}?"
        fields["created_at"] = turn.created_at + dt.timedelta(seconds=n)
        store.save(turn.model_copy(update=fields))
    page.goto(build_report(store).path.as_uri())
    shown, search = page.locator(".vy-failure:visible"), page.get_by_label("Search")

    expect(page.locator(".vy-cause").first).to_contain_text("750 turns")
    expect(shown).to_have_count(1000)
    search.fill("zurich RAIN")
    expect(shown).to_have_count(100)
    page.get_by_label("Stage").select_option("blend")
    expect(page.locator("output")).to_have_text("50 of 1000")
    search.fill("thread-0000")
    expect(shown).to_have_count(1)
    page.get_by_label("Cause").select_option("Wrongly routed to web")
    expect(shown).to_have_count(0)
