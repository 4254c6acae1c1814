"""Writing records to the store and reading them back."""

import json
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic_core import to_json

from voyant_core.errors import InputError, RunError
from voyant_core.files import digest, read_text, write_text
from voyant_core.prompts import FILES, Prompt, Prompts
from voyant_core.records import Label, Turn
from voyant_core.redaction import redact_data
from voyant_core.settings import Settings
from voyant_core.store.journal import Journal
from voyant_core.store.schema import FORMAT, turn_columns

if TYPE_CHECKING:
    import pandas as pd

    from voyant_core.store.database import Connection

Parameters = Sequence[Any]

# A prompt is known by its hash, so the made-up numbers of its examples stay.
_AUTHORED = ("prompts", "system_messages")


class Store:
    """The workspace's store, or the one in `folder`. Any number of processes may use it at once.

    What a `save` method has returned from survives a crash, and every reader sees it. Nothing is
    created until the first write.
    """

    def __init__(self, folder: Path | str | None = None, settings: Settings | None = None) -> None:
        self.settings = settings or Settings.load()
        self.folder = Path(folder).resolve() if folder else self.settings.store
        self._journal = Journal(self.folder / "journal")
        self._saved: set[str] = set()
        self._marked = self._check_format()

    def save(self, turn: Turn, prompts: Prompts | None = None) -> None:
        """Store a turn and the prompts that made it. Saving a turn again replaces it."""
        for prompt in (prompts[name] for name in FILES) if prompts else ():
            fields = {"name": prompt.name, "hash": prompt.hash, "version": prompt.version}
            self._once("prompts", f"{prompt.name}@{prompt.hash}", fields | {"text": prompt.text})
        record = turn.model_dump(mode="json")
        for call in record["model_calls"]:
            # The same few system messages are in every turn, so each is stored once.
            if call["messages"] and call["messages"][0]["role"] == "system":
                text = call["messages"][0].pop("content")
                call["messages"][0]["id"] = key = digest(text)
                self._once("system_messages", key, {"text": text})
        self.write("turns", turn_columns(turn) | {"record": record})

    def save_label(self, label: Label) -> None:
        """Store a label, replacing any earlier one on the same text."""
        self.write("labels", {"id": f"{label.turn_id}/{label.subject}", **label.model_dump()})

    def sql(self, query: str, parameters: Parameters = ()) -> "pd.DataFrame":
        """The result of a read-only query, with `?` standing for each parameter."""
        with self._reading() as connection:
            return connection.execute(query, parameters).df()

    def rows(self, query: str, parameters: Parameters = ()) -> list[dict[str, Any]]:
        """As `sql`, but as plain dicts."""
        return self.rows_of([(query, parameters)])[0]

    def turns(
        self, where: str = "true", parameters: Parameters = (), last: int | None = None
    ) -> list[Turn]:
        """The turns whose row in `turns` meets `where`, oldest first, or only the `last` few."""
        limit = "" if last is None else f"LIMIT {int(last)}"
        chosen = f"SELECT id FROM turns WHERE {where} ORDER BY created_at DESC {limit}"
        rows, texts = self.rows_of(
            [
                (
                    f"SELECT record FROM turns WHERE id IN ({chosen}) ORDER BY created_at",
                    parameters,
                ),
                ("SELECT id, text FROM system_messages", ()),
            ]
        )
        system = {row["id"]: row["text"] for row in texts}
        return [_turn(json.loads(row["record"]), system) for row in rows]

    def labels(self) -> list[Label]:
        return [Label(**row) for row in self.rows("SELECT * FROM labels ORDER BY written")]

    def prompts(self, hashes: Mapping[str, str]) -> Prompts:
        """The prompts with these hashes, as in `Turn.prompts`."""
        ids = [f"{name}@{hashes[name]}" for name in FILES]
        rows = self.rows("SELECT name, text FROM prompts WHERE id IN (?, ?) ORDER BY name", ids)
        if len(rows) != len(FILES):
            raise InputError(f"the store does not hold the prompts {' and '.join(ids)}")
        return Prompts(*(Prompt.parse(row["name"], row["text"]) for row in rows))

    def flush(self, wait: bool = True) -> None:
        """Fold the journals into `voyant.duckdb`, for programs that open that file themselves."""
        from voyant_core.store import database

        self._journal.close()
        database.fold(self.folder, wait)

    def merge(self, other: "Store") -> None:
        """Copy in all that `other` holds. Merging twice changes nothing."""
        from voyant_core.store import database

        other.flush()
        source = other.folder / database.FILE
        if other.folder == self.folder or not source.exists():
            raise InputError("there is no other store here", other.folder)
        if any(other.folder.glob("journal/*.jsonl")):
            raise RunError(f"The store in {other.folder} is in use. Merge it when that has ended.")
        self._mark()
        database.absorb(self.folder, source)

    def write(self, table: str, fields: Mapping[str, Any]) -> None:
        """Internal: add a row, or replace the one with this `id`."""
        self._mark()
        if table in _AUTHORED:
            fields = {**fields, "text": self.settings.redact(fields["text"])}
        else:
            fields = redact_data(dict(fields), self.settings)
        line = to_json({"target": table, "fields": {"written": time.time_ns(), **fields}})
        self._journal.append(line + b"\n")

    def _once(self, table: str, key: str, fields: Mapping[str, Any]) -> None:
        if key not in self._saved:
            self.write(table, {"id": key, **fields})
            self._saved.add(key)

    def rows_of(self, queries: Sequence[tuple[str, Parameters]]) -> list[list[dict[str, Any]]]:
        """Internal: the rows of several queries, all on the same state of the store."""
        results = []
        with self._reading() as connection:
            for query, parameters in queries:
                cursor = connection.execute(query, parameters)
                names = [column[0] for column in cursor.description or ()]
                results.append([dict(zip(names, row, strict=True)) for row in cursor.fetchall()])
        return results

    @contextmanager
    def _reading(self) -> Iterator["Connection"]:
        import duckdb

        from voyant_core.store import database

        database.fold(self.folder, wait=False)
        with database.reading(self.folder) as connection:
            try:
                yield connection
            except duckdb.Error as error:
                raise InputError(f"the query failed: {error}") from None

    def _check_format(self) -> bool:
        path = self.folder / "format"
        if not path.exists():
            return False
        found = read_text(path).strip()
        if not found.isdecimal() or int(found) > FORMAT:
            raise InputError(
                f"this store has format {found[:20]}, and this Voyant reads up to {FORMAT}. "
                "Upgrade Voyant, or set VOYANT_STORE to another folder.",
                path,
            )
        return True

    def _mark(self) -> None:
        if not self._marked:
            write_text(self.folder / "format", f"{FORMAT}\n")
            self._marked = True


def _turn(record: dict[str, Any], system: Mapping[str, str]) -> Turn:
    for call in record["model_calls"]:
        if call["messages"] and "id" in (first := call["messages"][0]):
            first["content"] = system.get(first.pop("id"), "(lost from the store)")
    return Turn.model_validate(record)
