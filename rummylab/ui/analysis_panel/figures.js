// The value, the moves with their bars, and a map of each other seat's likely cards.
import { focusBoard, h, painter } from "../shell/painter.js";
import { RANKS, SUIT_ROWS } from "../board/static/cards.js";
import { withSuits } from "../board/static/seats.js";

function standingNode({ standing, over }) {
  const { value, reach, means, gauges } = standing ?? { value: over ? "" : "…", gauges: [] };
  const bars = gauges.map(({ name, share, text }) =>
    h(".gauge", {}, h("span", {}, name), h("b", {}, text), h("i", {}, h("i", { style: `width:${100 * share}%` }))),
  );
  const under = over ? "the hand is over" : `value ${reach ?? ""}`;
  return h(
    ".standing-now",
    {},
    value !== undefined && h(".lead", { is: { behind: value.startsWith("−") } }, h("b", {}, value), h("span", {}, under)),
    h(".gauges", {}, bars),
    means && h("small.means", {}, means),
  );
}

function rowNode({ move, words, tone, played, about, figure, reach, bar }, tries) {
  const [low, loss, high] = bar ?? [];
  const marks = bar && [h("i.loss", { style: `width:${loss}%` }), h("i.whisker", { style: `left:${low}%;right:${100 - high}%` })];
  const title = `${words}. ${about}${tone === "close" ? " Too close to call." : ""} ${tries}`;
  return h(
    "button.weighed",
    { "data-text": move, "data-tone": tone, title, is: { "was-played": played } },
    h("span.weighed-words", {}, withSuits(words)),
    played && h("span.played", {}, "played"),
    h("span.loss-bar", {}, marks ?? []),
    h("span.figure", {}, figure, reach && h("small", {}, reach)),
  );
}

function movesNodes({ title, moves, over }, { tries, trouble }) {
  const none = trouble ?? (title ? "Playing the moves out…" : over ? "" : "Your moves will be weighed here.");
  const head = h(
    ".figures-head",
    {},
    h(".side-title", {}, title ?? "Choices"),
    moves?.close && h("span.too-close", {}, "too close to call"),
    moves && h("span.playouts", { title: "The most that any one move has had" }, moves.playouts),
  );
  if (!moves || trouble) return [head, h(".weighed-list.none-yet", { role: "status" }, none)];
  const list = h(".weighed-list", {}, moves.rows.map((row) => rowNode(row, tries)));
  return [head, list, h(".reason", { title: moves.reason }, withSuits(moves.reason))];
}

function chanceNode(name, chance, known) {
  // Few unknown cards are likelier than not, so the deepest blue comes well before certainty.
  const depth = Math.min(chance / 0.6, 1) ** 1.5;
  const percent = Math.min(Math.max(Math.round(100 * chance), 1), 99);
  const title = `${name}: ${known ? "known to be held" : chance ? `${percent}%` : "held in no imagined hand"}`;
  const attributes = { title, style: `--depth:${Math.round(8 + 92 * depth)}%`, is: { known, ruled: !chance, deep: depth > 0.55 } };
  return h("span.chance", attributes, known ? "✓" : chance ? percent : "");
}

function holdingsNodes(seats, chosen) {
  const shown = seats.find(({ seat }) => seat === chosen) ?? seats[0];
  const tabs = seats.map(({ seat, name }) => h("button.holder", { "data-holder": seat, "aria-pressed": String(seat === shown.seat) }, name));
  const cell = (n, name) => chanceNode(name, shown.chances[n], shown.known.includes(n));
  const joker = shown.chances.length > 52;
  const rows = SUIT_ROWS.flatMap((suit, row) => [
    h("span.named", { "data-suit": suit }, `${"♣♦♥♠"[suit]}\ufe0e`),
    ...RANKS.map((rank, n) => cell(13 * suit + n, rank + "♣♦♥♠"[suit])),
    joker && (row ? h("span") : cell(52, "Joker")),
  ]);
  const ranks = ["", ...RANKS, ...(joker ? ["★"] : [])].map((rank) => h("small", {}, rank));
  const title = seats.length > 1 ? "Likely cards, %" : `Likely cards of ${shown.name}, %`;
  return [
    h(".figures-head", {}, h(".side-title", {}, title), seats.length > 1 && h(".holders", {}, tabs)),
    h(".chances", { style: `--columns:${ranks.length}` }, ranks, rows),
  ];
}

function start(feed) {
  const parts = { standing: h("div"), moves: h(".moves-part"), holdings: h(".holdings-part") };
  const meter = h(".meter");
  const root = h(".side", { role: "region", "aria-label": "Analysis" }, meter, ...Object.values(parts));
  const painted = {};
  let [timer, holder] = [];

  function fill(part, data, nodes) {
    if (painted[part] === (painted[part] = JSON.stringify(data))) return;
    parts[part].replaceChildren(...nodes());
  }

  function paint() {
    const [scene, found] = [feed.get("scene"), feed.get("backdrop")];
    // Each answer brings the next question, so none pile up behind a cell that is running.
    clearTimeout(timer);
    if (scene.poll) timer = setTimeout(() => feed.send({ do: "poll" }), scene.poll);
    root.hidden = Boolean(scene.off);
    root.dataset.working = Boolean(scene.poll);
    root.classList.toggle("rl-in-four", Boolean(scene.four_colour));
    meter.style.width = `${100 * (scene.done ?? 1)}%`;
    const { tries, trouble } = scene;
    const scrolled = painted.at === found.at && parts.moves.querySelector(".rl-weighed-list")?.scrollTop;
    fill("standing", [found.standing, found.over], () => [standingNode(found)]);
    fill("moves", [found.title, found.moves, found.over, tries, trouble], () => movesNodes(found, scene));
    if (scrolled) parts.moves.querySelector(".rl-weighed-list").scrollTop = scrolled;
    painted.at = found.at;
    // The last map stays, dimmed, until the next is ready, so that stepping does not flicker.
    const stale = found.holdings === null && Boolean(scene.poll);
    parts.holdings.classList.toggle("rl-stale", stale);
    if (!stale) fill("holdings", [found.holdings, holder], () => (found.holdings?.length ? holdingsNodes(found.holdings, holder) : []));
  }

  function press(target) {
    const { text, holder: seat } = target.closest("button")?.dataset ?? {};
    if (text) feed.send({ do: "try", move: feed.get("backdrop").at, text });
    if (!seat) return;
    holder = Number(seat);
    paint();
  }

  // A repaint between press and release would swallow a click, so the mouse acts on the press.
  root.addEventListener("mousedown", (event) => {
    if (event.button || event.target.matches(".rl-weighed-list")) return; // its scroll bar
    focusBoard(root, event);
    if (event.detail < 2) press(event.target);
  });
  root.addEventListener("click", ({ target, detail }) => detail || press(target));
  return { root, paint, stop: () => clearTimeout(timer) };
}

export default painter("The analysis", start);
