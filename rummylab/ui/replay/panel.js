// The list of moves beside a replay's board, and the keys that step through it.
import { focusBoard, h, painter } from "../shell/painter.js";
import { withSuits } from "../board/static/seats.js";

const STEP_KEYS = { ArrowLeft: "←", ArrowUp: "←", ArrowRight: "→", ArrowDown: "→", Home: "home", End: "end" };

const markNode = ({ verdict, mark, name }, attributes) =>
  h("span.mark", { "data-verdict": verdict, title: name, ...attributes }, mark);

function listNodes({ title, tally = [], rows = [] }) {
  const items = rows.map((row, index) => {
    const opens = row.turn !== rows[index - 1]?.turn;
    const attributes = { "data-move": row.move, "data-verdict": row.verdict, tabindex: -1, is: { opens } };
    return h(
      "button.stop",
      attributes,
      h("span.turn", { title: "Turn" }, opens && row.turn ? row.turn : ""),
      h("span.deed", {}, row.who && h("bdi", {}, row.who), " ", withSuits(row.did)),
      row.verdict && markNode(row, { role: "img", "aria-label": row.name }),
    );
  });
  const counts = tally.map((each) => markNode(each));
  return [
    h(".list-head", {}, h(".side-title", {}, title), h(".counts", {}, counts)),
    h(".stops", { role: "group", "aria-label": "Moves", tabindex: -1 }, items),
  ];
}

function start(feed) {
  const root = h(".side");
  const frame = () => root.closest(".rl-frame");
  let away = feed.get("scene").away;
  let listed;

  function showCurrent() {
    const [list, now] = [root.querySelector(".rl-stops"), root.querySelector("[aria-current]")];
    if (!now) return;
    // Not scrollIntoView, which would scroll the notebook too.
    const margin = Math.min(48, list.clientHeight / 4);
    const least = now.offsetTop + now.offsetHeight + margin - list.clientHeight;
    list.scrollTop = Math.min(Math.max(list.scrollTop, least), now.offsetTop - margin);
  }

  /** The board that takes over gets the keys, once it has been drawn. */
  function handOver(tries = 100) {
    const next = away ? frame()?.nextElementSibling : frame();
    const board = next?.querySelector(".rl-board");
    if (board?.offsetParent) board.focus({ preventScroll: true });
    else if (tries) setTimeout(handOver, 50, tries - 1);
  }

  function mark() {
    const scene = feed.get("scene");
    root.querySelector("[aria-current]")?.removeAttribute("aria-current");
    root.querySelector(`[data-move="${scene.move}"]`)?.setAttribute("aria-current", "step");
    root.classList.toggle("rl-in-four", scene.four_colour);
    showCurrent();
    if (away === scene.away) return;
    away = scene.away;
    if (frame()?.contains(document.activeElement) || document.activeElement === document.body) handOver();
  }

  function paint() {
    if (listed !== feed.get("backdrop")) root.replaceChildren(...listNodes(feed.get("backdrop")));
    listed = feed.get("backdrop");
    mark();
  }

  function go(target) {
    const stop = target.closest("[data-move]");
    if (stop) feed.send({ do: "go", move: Number(stop.dataset.move) });
  }

  root.addEventListener("mousedown", (event) => {
    if (event.target.matches(".rl-stops")) return; // its scroll bar
    focusBoard(root, event);
    if (!event.button) go(event.target); // by the release, a new verdict may have redrawn the list
  });
  root.addEventListener("click", ({ target, detail }) => detail || go(target));

  // The board would use these keys to move along its cards, so they are caught on their way to it.
  function onKey(event) {
    const { key, target } = event;
    if (!(key in STEP_KEYS) || event.ctrlKey || event.metaKey || event.altKey || away) return;
    if (!frame()?.contains(target) || target.closest(".rl-field")) return;
    event.preventDefault();
    event.stopPropagation();
    feed.send({ do: "key", key: STEP_KEYS[key] });
  }

  const resized = new ResizeObserver(showCurrent);
  resized.observe(root);
  document.addEventListener("keydown", onKey, true);
  function stop() {
    resized.disconnect();
    document.removeEventListener("keydown", onKey, true);
  }
  return { root, paint, stop };
}

export default painter("The list of moves", start);
