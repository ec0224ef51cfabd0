// Beside the felt: the value, the choices, and tabs for the moves, the others' cards and the graph.
import { fill, focusBoard, h } from "../../shell/painter.js";
import { RANKS, SUIT_ROWS, withSuits } from "./cards.js";
import { graphNodes } from "./graph.js";
import { listNodes, showCurrent } from "./moves.js";

const TABS = { list: "Moves", holdings: "Likely cards", graph: "Graph" };

function standingNodes({ value, under, means, gauges = [] }) {
  const bars = gauges.map(({ name, share, text }) =>
    h(".gauge", {}, h("span", {}, name), h("b", {}, text), h("i", {}, h("i", { style: `width:${100 * share}%` }))),
  );
  return [h(".lead", { title: means, is: { behind: value.startsWith("−") } }, h("b", {}, value), h("span", {}, under)), ...bars];
}

function choiceNode({ move, words, tone, played, figure = "best", reach, bar }, chosen) {
  const [low, loss, high] = bar ?? [];
  const marks = bar && [h("i.loss", { style: `width:${loss}%` }), h("i.whisker", { style: `left:${low}%;right:${100 - high}%` })];
  const title = `${words}.${tone === "close" ? " Too close to call." : ""} Click for the reason, and again to play it.`;
  return h(
    "button.weighed",
    { "data-text": move, "data-tone": tone, title, "aria-pressed": String(move === chosen), is: { "was-played": played } },
    h("span.weighed-words", {}, withSuits(words)),
    played && h("span.played", {}, "played"),
    h("span.loss-bar", {}, marks ?? []),
    h("span.figure", {}, figure, reach && h("small", {}, reach)),
  );
}

function choiceNodes([title, choices, chosen], open) {
  if (!choices) return [h(".none-yet", { role: "status" }, title ? "Playing the moves out…" : "Your moves will be weighed here.")];
  const [shown, more] = [false, true].map((folded) => choices.filter((row) => row.folded === folded).map((row) => choiceNode(row, chosen)));
  const fold = more.length > 0 && h("details.more", open ? { open: "" } : {}, h("summary", {}, `${more.length} more`), more);
  return [title !== "Choices" && h(".side-title", {}, title), ...shown, fold];
}

function chanceNode(name, chance, known) {
  // Few unknown cards are likelier than not, so the deepest blue comes well before certainty.
  const depth = Math.min(chance / 0.6, 1) ** 1.5;
  const percent = Math.min(Math.max(Math.round(100 * chance), 1), 99);
  const title = `${name}: ${known ? "known to be held" : chance ? `${percent}%` : "held in no imagined hand"}`;
  const attributes = { title, style: `--depth:${Math.round(8 + 92 * depth)}%`, is: { known, ruled: !chance, deep: depth > 0.55 } };
  return h("span.chance", attributes, known ? "✓" : chance ? percent : "");
}

function holdingsNode({ title, chances, known }) {
  const cell = (n, name) => chanceNode(name, chances[n], known.includes(n));
  const joker = chances.length > 52;
  const rows = SUIT_ROWS.flatMap((suit, row) => [
    h("span.named", { "data-suit": suit }, `${"♣♦♥♠"[suit]}\ufe0e`),
    ...RANKS.map((rank, n) => cell(13 * suit + n, rank + "♣♦♥♠"[suit])),
    joker && (row ? h("span") : cell(52, "Joker")),
  ]);
  const ranks = ["", ...RANKS, ...(joker ? ["★"] : [])].map((rank) => h("small", {}, rank));
  return h("div", {}, h(".side-title", {}, title), h(".chances", { style: `--columns:${ranks.length}` }, ranks, rows));
}

/** On a phone the side is a drawer, whose handle shows the first line of the advice. */
function handleNodes({ choices, title, standing, editing }) {
  const best = choices && title !== "Last choice" && choices[0].words;
  return [standing && h("b", {}, standing.value), h("span", {}, withSuits(best || (editing ? "Game, players and score" : "Menu")))];
}

export function sidePart(root, send) {
  const [standing, choices, list, holdings, graph] = ["standing-now", "choices", ...Object.keys(TABS)].map((name) => h(`.${name}`));
  const tabs = Object.entries(TABS).map(([tab, label]) => h("button.tab", { "data-tab": tab }, label));
  const side = h(".side", { role: "region", "aria-label": "Moves and analysis" }, standing, choices, h(".tabs", {}, tabs), list, holdings, graph);
  const handle = h("button.handle", { "aria-label": "Moves, analysis and menu" });
  root.append(side, handle);
  let tab = "list";

  function open(chosen) {
    side.dataset.open = chosen;
    for (const button of tabs) button.setAttribute("aria-pressed", button.dataset.tab === chosen);
  }

  function paint({ analysis, chosen, list: moves }) {
    side.classList.toggle("rl-analysing", Boolean(analysis));
    open(analysis ? tab : "list");
    fill(handle, analysis ?? { editing: !moves }, handleNodes);
    fill(standing, analysis?.standing, standingNodes);
    fill(choices, analysis && [analysis.title, analysis.choices, chosen], (data) => choiceNodes(data, choices.querySelector("[open]")));
    fill(holdings, analysis?.holdings, (seats) => seats.map(holdingsNode));
    fill(graph, analysis && [analysis.graph, moves], (data) => graphNodes(...data));
    if (fill(list, moves, listNodes)) requestAnimationFrame(() => showCurrent(list));
  }

  function press(target) {
    const pressed = target.closest("[data-tab], [data-text], [data-line], [data-move]")?.dataset ?? {};
    if (pressed.tab) open((tab = pressed.tab));
    else if (pressed.text) send({ do: "choose", text: pressed.text });
    else if (pressed.line) send({ do: "open", line: Number(pressed.line) });
    else if (pressed.move) send({ do: "go", move: Number(pressed.move) });
    return !pressed.tab && Object.keys(pressed).length > 0;
  }

  // A repaint between press and release would swallow a click, so the mouse acts on the press.
  side.addEventListener("mousedown", (event) => {
    if (event.button || [choices, list, holdings].includes(event.target)) return; // a scroll bar
    focusBoard(root, event);
    if (press(event.target)) root.classList.remove("rl-drawn-out");
  });
  side.addEventListener("click", ({ target, detail }) => detail || press(target));
  handle.addEventListener("click", () => root.classList.toggle("rl-drawn-out"));
  new ResizeObserver(() => showCurrent(list)).observe(list);
  return { paint };
}
