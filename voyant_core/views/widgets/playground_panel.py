"""The prompt playground: edit a prompt, answer one turn again, and compare."""

import ipywidgets as widgets
from markupsafe import Markup

from voyant_core.errors import InputError
from voyant_core.evaluate.rerun import rerun
from voyant_core.files import read_text, write_text
from voyant_core.llm.models import Models
from voyant_core.prompts import FILES, Prompt, Prompts
from voyant_core.records import Turn
from voyant_core.store import Store
from voyant_core.views.render import render
from voyant_core.views.widgets.panel_base import Panel, Worker, button, column, row, show


def playground(turn: Turn | None = None, store: Store | None = None) -> Panel:
    """Try edits to the prompts on `turn`, by default the latest stored one."""
    store = store or Store()
    for chosen in [turn] if turn else store.turns(last=1):
        return Playground(chosen, store)
    return Panel(widgets.HTML('<p class="vy-note">No turn is stored yet. Ask something first.</p>'))


class Playground(Panel):
    """`new` is the latest answer under the edited prompts."""

    def __init__(self, turn: Turn, store: Store) -> None:
        self.old, self._store = turn, store
        self.new: Turn | None = None
        self._saved = Prompts.load(store.settings.prompts)
        self._models = Models(store.settings)
        self.worker = Worker(store.settings)
        self.editors = {name: widgets.Textarea(self._saved[name].text, rows=16) for name in FILES}
        self._file = widgets.Dropdown(options=FILES, tooltip="The prompt to edit")
        self._file.observe(lambda _: self._show_editor(), "value")
        self.run = button("Run again", lambda: self.worker.start(self._run), "vy-primary")
        self.save = button("Save the prompts", lambda: self.worker.start(self._save))
        self.result = widgets.HTML(render("rerun.html", old=turn, new=None))
        title = Markup('<h2>Playground</h2><p class="vy-soft">{}</p>').format(turn.message)
        toolbar = row(widgets.HTML(title), self._file, self.run, self.save)
        card = column(toolbar, *self.editors.values(), self.worker.widget, self.result)
        super().__init__(card.add_class("vy-card"))
        self._show_editor()

    def _show_editor(self) -> None:
        for name, editor in self.editors.items():
            show(editor, name == self._file.value)

    def _edited(self) -> Prompts:
        return Prompts(*(Prompt.parse(name, self.editors[name].value) for name in FILES))

    async def _run(self) -> None:
        prompts = self._edited()
        self.new = await rerun(self.old, prompts, self._store, self._models, self.worker.on_stage)
        self.result.value = render("rerun.html", old=self.old, new=self.new)

    async def _save(self) -> str:
        edited, folder = self._edited(), self._store.settings.prompts
        changed = [name for name in FILES if edited[name].text != self._saved[name].text]
        if changed and "site-packages" in folder.parts:
            raise InputError(
                "These prompts belong to the installed package. Run `voyant init DIR`."
            )
        for name in changed:
            if read_text(folder / name) != self._saved[name].text:
                cause = "it has changed since it was opened here, so nothing was saved"
                raise InputError(cause, name)
        for name in changed:
            write_text(folder / name, edited[name].text)
        self._saved = edited
        if not changed:
            return "Nothing has changed."
        return f"Saved {' and '.join(changed)}. See what else it changes with: voyant eval"
