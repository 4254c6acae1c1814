"""Assists that complete a plan's calls."""

from pydantic import ValidationError

from voyant_core.agent.assists import Situation, assist
from voyant_core.records import Plan, ToolCall
from voyant_core.tools.execution import same
from voyant_core.travel.assists.places import qualified
from voyant_core.travel.geo.names import mentions


@assist("plan", order=3)
def fill_arguments(plan: Plan, now: Situation) -> Plan:
    """An argument named like a slot is taken from it. Among several calls, each keeps its own."""
    calls: list[ToolCall] = []
    for call in plan.calls:
        if (filled := _filled(call, plan, now)) not in calls:
            calls.append(filled)
    return plan.model_copy(update={"calls": tuple(calls)})


def _filled(call: ToolCall, plan: Plan, now: Situation) -> ToolCall:
    own, shared, several = call.args, dict(plan.slots), len(plan.calls) > 1
    if several and "city" in own and not same(own["city"], plan.slots.get("city")):
        shared.pop("country", None)
    if several and "country" in own and not same(own["country"], plan.slots.get("country")):
        shared.pop("city", None)
    if several and ("date" in own or "end_date" in own):
        shared.pop("end_date", None)
    args = shared | {n: v for n, v in own.items() if several or n not in now.config.slots}
    arguments = now.tools[call.tool].arguments
    if "country" not in arguments.model_fields and {"city", "country"} <= args.keys():
        said = " ".join([*(m.content for m in now.memory.history if m.role == "user"), now.message])
        if "city" in arguments.model_fields and mentions(said, str(args["country"])):
            args["city"] = qualified(str(args["city"]), str(args["country"]))
    args = {name: args[name] for name in arguments.model_fields if name in args}
    try:
        arguments.model_validate(args)
    except ValidationError as error:
        # A value that the tool cannot take is as good as none: it has a default, or is asked for.
        for problem in error.errors():
            args.pop(str(problem["loc"][0]), None)
    return ToolCall(tool=call.tool, args=args)


@assist("plan", order=4)
def ask_first(plan: Plan, now: Situation) -> Plan:
    """Code decides what is missing, and no call runs while a detail or a yes is awaited."""
    missing = [] if plan.calls else [name for name in plan.missing if name not in plan.slots]
    for call in plan.calls:
        tool = now.tools[call.tool]
        missing += [name for name in tool.required if name not in call.args]
        if not call.args:
            missing += [name for name in plan.missing if name in tool.arguments.model_fields]
    calls = () if missing else plan.calls
    held = tuple(dict.fromkeys(call.tool for call in calls if plan.held))
    decided = {"calls": calls, "consent": plan.consent and bool(calls), "held": held}
    return plan.model_copy(update=decided | {"missing": tuple(dict.fromkeys(missing))})
