// A list of kept games or reviews, each of which can be opened or deleted.
import { agrees, on } from "../dialogs.js";
import { element, html } from "../dom.js";

/**
 * @param {string} id of the list, whose parent is hidden if there is nothing in it
 * @param {{title: string, detail: string, used: number, open: () => unknown, remove: () => unknown}[]} entries
 */
export function showKeptList(id, entries) {
  const rows = entries.map(({ title, detail, used, open, remove }) => {
    const date = new Date(used).toLocaleDateString(undefined, { day: "numeric", month: "short" });
    const row = html(
      "li",
      { class: "row" },
      on(
        html("button", { class: "grow" }, title, html("span", { class: "quiet" }, `${detail} · ${date}`)),
        "click",
        open,
      ),
      on(html("button", { "aria-label": `Delete ${title}`, title: "Delete" }, "✕"), "click", async () => {
        if (!(await agrees(`Delete ${title} from this browser?`, "Delete it"))) return;
        await remove();
        row.remove();
      }),
    );
    return row;
  });
  element(id).replaceChildren(...rows);
  element(id).parentElement?.toggleAttribute("hidden", rows.length === 0);
}
