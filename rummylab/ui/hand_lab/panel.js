// Under the hand: the best arrangement, the map of the pack, and the table of discards.
import { h, painter } from "../shell/painter.js";
import { groupsNode, SUIT_ROWS, withSuits } from "../board/static/cards.js";

const ARROWS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -13, ArrowDown: 13 };
const COLUMNS = {
  score: ["Score", "The least score of the cards that are kept"],
  missing: ["Short", "The cards then short of a knock, a show or the contract"],
  outs: ["Outs", "The unseen cards that would help"],
  expected: ["Next", "The mean score after one more draw and the best discard"],
};

/** A button that sends a gesture, which also names it, so that it keeps the focus when redrawn. */
const sender = (kind, gesture, attributes, ...children) =>
  h(`button.${kind}`, { "data-sends": JSON.stringify(gesture), ...attributes }, ...children);

function switchNode(words, action, current, choices) {
  const buttons = Object.entries(choices).map(([to, label]) =>
    sender("side-choice", { do: action, to }, { "aria-pressed": String(to === current) }, label),
  );
  return h(".side-switch", { role: "group", "aria-label": words }, h("span", {}, words), buttons);
}

function bestNode({ title, groups, advice }) {
  const lines = advice.map((line) => h("div", {}, withSuits(line)));
  return h(".optimum", {}, groupsNode(groups), h(".to-move", {}, h(".side-title", {}, title), lines));
}

function cellNode({ n, name, rank, wild, held, seen, left, after }, cursor) {
  const out = after !== null;
  const facts = [held && `${held} in hand`, seen && `${seen} seen`, `${left} unseen`, out && `an out, leaving ${after}`];
  const label = `${name}: ${facts.filter(Boolean).join(", ")}`;
  const is = { out, held, spent: !left && !held, "wild-cell": wild, "joker-cell": n === 52 };
  const copies = held + seen + left > 1 && h("span.copies", {}, "●".repeat(held) + "×".repeat(seen));
  const attributes = { "data-n": n, title: label, "aria-label": label, tabindex: n === cursor ? 0 : -1, is };
  const named = h("span.named", { "data-suit": Math.floor(n / 13) }, rank);
  return sender("cell", { do: "pick", n }, attributes, named, out && h("small", {}, after), copies);
}

function mapNode({ cells, words, picking }, cursor) {
  const rows = SUIT_ROWS.flatMap((suit) => [
    h("span.named.suit", { "data-suit": suit, "aria-hidden": "true" }, `${"♣♦♥♠"[suit]}\ufe0e`),
    ...cells.slice(13 * suit, 13 * suit + 13).map((cell) => cellNode(cell, cursor)),
  ]);
  const keys = { held: "in hand", out: "out, with the score it leaves", spent: "all seen" };
  const legend = Object.entries(keys).map(([kind, text]) => h("span", {}, h(`i.cell.${kind}`), text));
  if (cells[0].held + cells[0].seen + cells[0].left > 1) legend.push(h("span", {}, "Copies: ● held, × seen"));
  const joker = cells[52] && cellNode(cells[52], cursor);
  return h(
    ".map-part",
    {},
    h(".part-head", {}, h(".side-title", {}, "Outs"), switchNode("A click adds to", "picking", picking, { hand: "hand", seen: "seen" })),
    h(".map", { role: "group", "aria-label": "The pack. Arrow keys move, and space adds a card." }, rows, joker, h(".legend", {}, legend)),
    h(".outs-words", { role: "status" }, withSuits(words)),
  );
}

function discardsNode({ rows, order, before, working }) {
  const names = Object.keys(COLUMNS).filter((name) => rows.some((row) => row[name] !== null));
  const heads = names.map((name) => {
    const [label, title] = COLUMNS[name];
    const sorts = name === "outs" ? label : sender("sorter", { do: "order", by: name }, {}, label);
    return h("th", { title, "aria-sort": name === order && "ascending" }, sorts);
  });
  const lines = rows.map((row) => {
    const card = sender("chooser", { do: "choose", n: row.n }, { "aria-pressed": String(row.chosen) }, withSuits(row.label));
    const figures = names.map((name) => h("td", {}, name === "expected" ? row[name].toFixed(1) : (row[name] ?? "–")));
    return h("tr", { is: { chosen: row.chosen } }, h("td", {}, card), figures);
  });
  const table = h("table", {}, h("thead", {}, h("tr", {}, h("th", {}, "Card"), heads)), h("tbody", {}, lines));
  const none = working ? "" : "A hand that has drawn gets its discards ranked here. Press Draw, or choose “discard” above.";
  return h(
    ".discards-part",
    {},
    h(".part-head", {}, h(".side-title", {}, "Discards"), switchNode("About to", "before", before, { draw: "draw", discard: "discard" })),
    h(".discard-list", { is: { empty: !rows.length } }, rows.length ? table : none),
  );
}

function start(feed) {
  const root = h(".side", { tabindex: -1 });
  let [cursor, painted] = [39, ""];

  function paint() {
    const { revision, ...scene } = feed.get("scene");
    const focused = root.contains(document.activeElement) && document.activeElement;
    const scrolled = root.querySelector(".rl-discard-list")?.scrollTop;
    if (!scene.cells[cursor]) cursor = 39;
    if (painted !== JSON.stringify(scene)) {
      const parts = h(".parts", {}, mapNode(scene, cursor), discardsNode(scene));
      root.replaceChildren(...(scene.best ? [bestNode(scene.best)] : []), parts);
      root.querySelector(".rl-discard-list").scrollTop = scrolled ?? 0;
      const same = [...root.querySelectorAll("button")].find((b) => b.dataset.sends === focused.dataset?.sends);
      if (focused) (same ?? root).focus({ preventScroll: true });
    }
    painted = JSON.stringify(scene);
    root.classList.toggle("rl-four-colour", scene.four_colour);
    root.dataset.working = scene.working;
  }

  const buttonAt = (node) => node.closest("button") ?? node.closest("tbody tr")?.querySelector("button");
  function press(button, back) {
    if (button.dataset.n) cursor = Number(button.dataset.n);
    feed.send({ ...JSON.parse(button.dataset.sends), back });
  }

  // A repaint between press and release would swallow a click, so the mouse acts on the press.
  root.addEventListener("mousedown", (event) => {
    if (event.button || event.target.matches(".rl-discard-list")) return;
    event.preventDefault(); // otherwise JupyterLab takes the focus for its cell
    const button = buttonAt(event.target);
    (button ?? root).focus({ preventScroll: true });
    if (button) press(button, event.shiftKey);
  });
  root.addEventListener("pointerdown", () => root.classList.remove("rl-keyed"));
  root.addEventListener("keyup", () => root.classList.add("rl-keyed"));
  root.addEventListener("click", ({ target, detail }) => !detail && buttonAt(target) && press(buttonAt(target), false));
  root.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const cells = [...root.querySelectorAll("button.rl-cell")];
    const at = cells.indexOf(target);
    if (at >= 0 && key in ARROWS) {
      const next = cells[Math.min(at + ARROWS[key], cells.length - 1)] ?? target;
      [target.tabIndex, next.tabIndex, cursor] = [-1, 0, Number(next.dataset.n)];
      next.focus();
    } else if (at >= 0 && (key === "Backspace" || key === "Delete")) press(target, true);
    else if (/^[a-z]$/i.test(key)) event.repeat || feed.send({ do: "key", key: key.toLowerCase() });
    else return;
    event.preventDefault();
    event.stopPropagation();
  });

  return { root, paint };
}

export default painter("The outs", start);
