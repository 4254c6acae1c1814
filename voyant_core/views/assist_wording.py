"""What an assist changed, as a sentence."""

from voyant_core.records import Assisted


def assist_sentence(change: Assisted) -> str:
    before, after = change.before or "nothing", change.after or "nothing"
    name = change.field.removeprefix("slots.")
    if change.changed == "context":
        return f"{name}: the model would have seen {before}; `{change.name}` made it {after}"
    opening = "the model wrote" if change.as_written else "the plan had"
    return f"{name}: {opening} {before}; `{change.name}` made it {after}"
