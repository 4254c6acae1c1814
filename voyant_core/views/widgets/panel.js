// What ipywidgets cannot do from Python. Without it, the panels' buttons still do everything.
if (!window.voyantListens) {
  window.voyantListens = true;
  // Capturing on the window comes before JupyterLab's shortcuts.
  const on = (type, selector, act) =>
    window.addEventListener(type, (event) => {
      const found = event.target.closest?.(`.vy-panel ${selector}`);
      if (found) act(event, found);
    }, true);

  // Enter is a press of Send, so that the kernel gets the text first, as it does after a click.
  on("keydown", ".vy-composer input", (event, input) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    event.stopPropagation();
    input.dispatchEvent(new Event("change", { bubbles: true }));
    input.closest(".vy-composer").querySelector("button").click();
  });

  // In a notebook, the arrow keys would move between cells.
  on("keydown", ".vy-evidence input", (event) => {
    if (event.key.startsWith("Arrow")) event.stopPropagation();
  });

  // The second click of a double one would fall on the next turn.
  on("click", ".vy-once", (event) => {
    if (event.detail > 1) event.stopPropagation();
  });

  // A click on an exchange asks why, unless it turns out to select text.
  on("click", ".vy-exchange", (event, exchange) => {
    if (event.target.closest("a, button")) return;
    setTimeout(() => {
      const selected = getSelection();
      if (selected.isCollapsed || !exchange.contains(selected.anchorNode)) {
        exchange.querySelector(".vy-why").click();
      }
    }, 300);
  });
}
