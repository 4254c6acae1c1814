"""Whether one country's devices work in another: plug shapes and mains voltage."""

from typing import Literal

from voyant_core.travel.geo.countries import Nation

Need = Literal["yes", "no", "sometimes", "unknown"]

# The sockets that a plug fits besides its own. E and F plugs are made as one hybrid.
_ALSO_FITS = {"A": "B", "C": "EFHJKLN", "E": "F", "F": "E"}
_LOW_VOLTAGE = 130


def adapter(home: Nation, there: Nation) -> tuple[Need, str | None]:
    """Whether a plug adapter is needed, and when it is only sometimes, for what."""
    if not (home.plugs and there.plugs):
        return "unknown", None
    if home.plugs == there.plugs:
        return "no", None
    # Beside a socket that takes a type C plug, "C" in the table means the plug, not a socket.
    sockets = set(there.plugs) - set("C" if set(there.plugs) & set(_ALSO_FITS["C"]) else "")
    fits = {plug: sockets & {plug, *_ALSO_FITS.get(plug, "")} for plug in home.plugs}
    if not any(fits.values()):
        return "yes", None
    if all(found == sockets for found in fits.values()):
        return "no", None
    reach = {p: "every" if f == sockets else "some" if f else "no" for p, f in fits.items()}
    phrases = {"every": "fit every socket", "some": "fit only some sockets", "no": "do not fit"}
    return "sometimes", "; ".join(f"type {p} plugs {phrases[r]}" for p, r in reach.items()) + "."


def converter(home: Nation, there: Nation) -> Need:
    """Whether a device made for the home voltage alone needs a converter."""
    if home.code == there.code:
        return "no"
    if not (home.voltage and there.voltage):
        return "unknown"
    return "no" if (home.voltage <= _LOW_VOLTAGE) == (there.voltage <= _LOW_VOLTAGE) else "yes"
