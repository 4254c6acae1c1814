"""Claims, in code: each checkable value in a reply, linked to the fact that supports it."""

from voyant_core.verify.claims.finder import code_verdict, find_claims, lacks_citation
from voyant_core.verify.claims.statements import find_statements

__all__ = ["code_verdict", "find_claims", "find_statements", "lacks_citation"]
