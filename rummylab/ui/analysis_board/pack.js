// The pack from which cards are named, the cards named so far, and a box to type in.
import { focusBoard, h, painter } from "../shell/painter.js";
import { RANKS, SUIT_ROWS } from "../board/static/cards.js";
import { withSuits } from "../board/static/seats.js";

const JOKER = 52;

function cellNode(n) {
  const suit = Math.floor(n / 13);
  const face = n === JOKER ? "Joker" : `${RANKS[n % 13]}${"♣♦♥♠"[suit]}\ufe0e`;
  return h("button.pick", { "data-n": n, tabindex: -1 }, h("span.named", { "data-suit": suit }, face));
}

function start(feed) {
  // The cells are made once and only restyled, so no click falls between two paintings.
  const cells = [...SUIT_ROWS.flatMap((suit) => RANKS.map((_, rank) => 13 * suit + rank)), JOKER].map(cellNode);
  const [grid, tray] = [h(".picks", { role: "group", "aria-label": "The pack" }, cells), h(".tray")];
  const box = h("input.field", { type: "text", "aria-label": "Type cards or a move", spellcheck: "false", autocomplete: "off", autocapitalize: "off" });
  const root = h(".side", {}, tray, grid, box);
  let was = feed.get("scene");

  function paint() {
    const scene = feed.get("scene");
    const { open, picked, known, wild, jokers } = scene;
    for (const cell of cells) {
      const n = Number(cell.dataset.n);
      const copies = picked.filter((card) => card === n).length;
      cell.hidden = n === JOKER && !jokers;
      cell.setAttribute("aria-disabled", !open.includes(n) && !copies);
      cell.setAttribute("aria-pressed", copies > 0);
      cell.dataset.copies = copies > 1 ? `×${copies}` : "";
      cell.classList.toggle("rl-is-known", known.includes(n));
      cell.classList.toggle("rl-is-wild", wild.includes(n));
    }
    grid.classList.toggle("rl-with-joker", jokers);
    grid.hidden = scene.idle;
    tray.replaceChildren(...withSuits(scene.tray).filter(Boolean));
    root.classList.toggle("rl-in-four", scene.four_colour);
    box.placeholder = scene.example;
    // What was refused comes back, to be mended.
    if (scene.refusals !== was.refusals && !box.value) box.value = scene.refused;
    if (scene.typing && !was.typing && root.closest(".rl-frame")?.contains(document.activeElement)) box.focus({ preventScroll: true });
    was = scene;
  }

  root.addEventListener("mousedown", (event) => event.target === box || focusBoard(root, event));
  grid.addEventListener("click", ({ target }) => {
    const cell = target.closest("[data-n]");
    if (cell) feed.send({ do: "pick", n: Number(cell.dataset.n) });
  });
  box.addEventListener("keydown", (event) => {
    if (event.key === "Escape") focusBoard(root);
    if (event.key !== "Enter" || event.isComposing) return;
    event.stopPropagation();
    feed.send(box.value.trim() ? { do: "type", text: box.value } : { do: "key", key: "enter" });
    box.value = "";
  });
  box.addEventListener("paste", (event) => {
    const text = event.clipboardData.getData("text").trim();
    if (!text.includes("\n")) return;
    event.preventDefault(); // a box of one line would run the lines together
    feed.send({ do: "type", text });
  });
  return { root, paint };
}

export default painter("The pack", start);
