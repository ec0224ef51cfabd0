// The value through a hand. A click goes to the nearest move.
import { focusBoard, h, painter, svg } from "../shell/painter.js";

/** A round number of points that holds the graph. A hand's real result may lie beyond it. */
function reachOf(points) {
  const most = Math.max(5, ...points.filter((p) => p.low !== p.high || points.length < 3).map((p) => Math.abs(p.value)));
  return [10, 20, 30, 40, 60, 80, 100, 150, 200].find((round) => round >= 1.1 * most) ?? Math.ceil(most / 100) * 100;
}

function start(feed) {
  const [plot, words] = [h(".plot"), h("span.graph-words")];
  const root = h(".side", {}, h(".figures-head", {}, h(".side-title", {}, "Value through the hand"), words), plot);
  const x = (move) => (100 * move) / Math.max(feed.get("scene").last, 12);

  function paint() {
    const { off, points, move } = feed.get("scene");
    root.hidden = Boolean(off || !points);
    if (root.hidden) return;
    const reach = reachOf(points);
    const y = (value) => Math.min(Math.max(50 - (50 * value) / reach, 0), 100);
    const line = (key, some = points) => some.map((p) => `${x(p.move)},${y(p[key])}`).join(" ");
    const area = points.length ? `${x(points[0].move)},50 ${line("value")} ${x(points.at(-1).move)},50` : "";
    const half = (top, name) =>
      svg("svg", { y: top, height: 50, width: 100, viewBox: `0 ${top} 100 50` }, svg("polygon", { class: name, points: area }));
    const chart = svg(
      "svg",
      { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": points.map((p) => p.words).join(". ") },
      half(0, "rl-ahead"),
      half(50, "rl-trailing"),
      svg("polygon", { class: "rl-band", points: `${line("high")} ${line("low", [...points].reverse())}` }),
      svg("polyline", { class: "rl-level", points: "0,50 100,50" }),
      svg("polyline", { class: "rl-course", points: line("value") }),
    );
    const dots = points.map((p) =>
      h("i.dot", { "data-verdict": p.verdict, style: `left:${x(p.move)}%;top:${y(p.value)}%` }),
    );
    const scale = [`+${reach}`, "0", `−${reach}`].map((label) => h("span", {}, label));
    plot.replaceChildren(chart, h("i.now", { style: `left:${x(move)}%` }), ...dots, h(".scale", {}, scale));
    words.textContent = points.find((p) => p.move === move)?.words ?? "";
  }

  function nearest({ clientX }) {
    const { left, width } = plot.getBoundingClientRect();
    const away = (point) => Math.abs(x(point.move) - (100 * (clientX - left)) / width);
    return [...feed.get("scene").points].sort((a, b) => away(a) - away(b))[0];
  }

  plot.addEventListener("mousemove", (event) => (words.textContent = nearest(event)?.words ?? ""));
  plot.addEventListener("mouseleave", paint);
  plot.addEventListener("mousedown", (event) => {
    focusBoard(root, event);
    if (!event.button && nearest(event)) feed.send({ do: "go", move: nearest(event).move });
  });
  return { root, paint };
}

export default painter("The graph", start);
