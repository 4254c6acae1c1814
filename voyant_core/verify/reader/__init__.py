"""A local entailment model, for statements in which code finds no value."""

from voyant_core.verify.reader.doubting import read_statements
from voyant_core.verify.reader.entailment import load_reader

__all__ = ["load_reader", "read_statements"]
