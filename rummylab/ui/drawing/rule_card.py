"""Two pages to print: the rules for a real table, and a score sheet that `read_scores` reads."""

from collections.abc import Iterable, Sequence
from html import escape
from itertools import groupby
from math import ceil, sqrt

from rummylab.cards import plain
from rummylab.engine import read_players
from rummylab.errors import RummyError
from rummylab.records.files import PathLike, path_of, read_errors, replacing, saving
from rummylab.rules import Rules
from rummylab.rules.settings import UNLIMITED
from rummylab.rules.sheet import CONTRACTS, ON_SCREEN, notice, sheet
from rummylab.rules.variants import RECIPES
from rummylab.ui.drawing.faces import HEIGHT, STRIP, WIDTH
from rummylab.ui.drawing.rule_sheet import examples

_HEAD = '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="rummylab" content="card">'
_MOST_HANDS, _USUAL_SEATS = 24, 6
# In millimetres. A page is as wide as A4 allows and as high as Letter does, inside 12 mm margins.
_PAGE_WIDTH, _BELOW_TITLE, _LARGEST_TYPE = 186, 238, 4.5
_STYLE = """
@page{margin:12mm}
*{box-sizing:border-box;margin:0;padding:0}
body{font:3.5mm/1.3 Helvetica,Arial,"Liberation Sans","DejaVu Sans Condensed",sans-serif;
  color:#111;background:#fff;overflow-wrap:anywhere;print-color-adjust:exact}
section{width:186mm;margin:auto}
section+section{break-before:page}
@media screen{body{background:#ddd}section{box-sizing:content-box;min-height:255mm;padding:12mm;
  margin:6mm auto;background:#fff}}
header{display:flex;justify-content:space-between;align-items:baseline;gap:4mm;margin-bottom:3mm;
  border-bottom:.7mm solid #153}
h1{font:bold 9mm/1.25 Georgia,"DejaVu Serif",serif;color:#153}
header>span{flex:none;color:#444}
h2{font-size:1.1em;color:#153;padding-top:.55em;break-after:avoid}
.melds{display:grid;gap:.8em 2mm;padding-bottom:.6em;margin-bottom:.4em;
  border-bottom:.2mm solid #153}
figure img{width:auto;height:var(--card)}
figcaption{font-size:.9em;padding-top:.15em}
figcaption b{display:inline-block;min-width:1.5em;border-radius:1em;text-align:center;
  color:#fff;background:#153}
.rules{columns:2;column-gap:7mm}
li{margin:.15em 0 0 1.2em;break-inside:avoid}
.house{font-weight:bold}
.notes{white-space:pre-line;font-style:italic}
footer{margin-top:2mm;font-size:2.7mm;color:#444}
table{width:100%;border-collapse:collapse;table-layout:fixed;border:2px solid #111}
td,th{border:.2mm solid #aaa;padding:.1em .3em;text-align:center;text-wrap:balance}
thead tr{height:12mm}
thead th{background:#e8efe9;border-bottom:2px solid #111}
.player{border-left:2px solid #111}
th.player span:empty::before{content:"Name";color:#999;font-weight:normal;font-size:2.5mm;
  position:relative;top:-4mm}
.contract{text-align:left;font-size:.9em}
.small{font-size:2.5mm;font-weight:normal;padding:0}
tfoot{border-top:2px solid #111}
tbody tr,tfoot tr{height:var(--row);font-size:min(3.4mm,var(--row)/2.9)}
td.small{font-size:0;line-height:0}
td i{display:inline-block;width:calc(var(--box)*.8);aspect-ratio:1;margin:calc(var(--box)/10);
  border:.2mm solid #555}
"""


def save_card(rules: Rules, path: PathLike, players: Iterable[str] | int | None) -> None:
    file = path_of(path)
    if file.suffix.lower() not in (".html", ".htm"):
        raise RummyError(
            f"A rules card is a web page, so name it {file.stem}.html. A browser prints it, on "
            "paper or as a PDF."
        )
    usual = max(rules.deal.min_players, min(rules.deal.max_players, _USUAL_SEATS))
    names = read_players(usual if players is None else players, rules)
    if not isinstance(plain(players), Iterable):
        names = ("",) * len(names)
    page = f"{_HEAD}<title>{escape(rules.title)}</title><style>{_STYLE}</style>"
    page += f"{_rules_page(rules)}\n{_score_page(rules, names)}</html>\n"
    with read_errors(file):
        is_a_card = file.is_file() and file.read_bytes().startswith(_HEAD.encode())
    with (replacing if is_a_card else saving)(file) as stream:
        stream.write(page.encode(errors="replace"))


def _page(rules: Rules, aside: str, body: str, footer: Iterable[str]) -> str:
    header = f"<header><h1>{_fitted(rules.title, 13)}</h1><span>{aside}</span></header>"
    return f"<section>{header}{body}<footer>{escape(' '.join(footer))}</footer></section>"


def _ems(text: str) -> float:
    """How wide the text may be in a wide font. Only the browser knows exactly."""
    return sum(0.51 if c.isascii() and not c.isupper() and c not in "mw@%" else 1.1 for c in text)


def _fitted(text: str, ems: float) -> str:
    """Text that shrinks to cover no more paper than so many `ems` of it would."""
    size = min(1, sqrt(ems / max(_ems(text), 1)))
    return f'<span style="display:block;font-size:{size:.2f}em">{escape(text)}</span>'


def _rules_page(rules: Rules) -> str:
    said = [rule for rule in sheet(rules) if rule.section not in (CONTRACTS, ON_SCREEN)]
    words = ""
    for section, found in groupby(said, key=lambda rule: rule.section):
        items = (f"<li{' class=house' * (r.mark == 'house')}>{escape(r.text)}</li>" for r in found)
        words += f"<h2>{section}</h2><ul>{''.join(items)}</ul>"
    if rules.notes:
        words += f'<h2>Our notes</h2><p class="notes">{escape(rules.notes)}</p>'
    shown = examples(rules, 1)
    across = max(min(3, len(shown)), ceil(sqrt(len(shown) * 0.75)))
    starts, cell = range(0, len(shown), across), _PAGE_WIDTH / across - 2
    widths = (sum(WIDTH + STRIP * part.size for part in c.parts) for c in rules.contracts)
    card = min(HEIGHT * cell / max(widths, default=1), 48 / len(starts), 24)
    captions = [max(_ems(text) - 3 for text, _ in shown[n : n + across]) for n in starts]
    texts = [*map(_ems, [rule.text for rule in said] + rules.notes.splitlines())]

    def height(size: float) -> float:
        """Of the page, in type of this size. It follows _STYLE, with room for bad breaks."""
        pictures = sum(card + size * (1 + 1.2 * ceil(0.9 * ems * size / cell)) for ems in captions)
        lines = sum(max(ceil(ems / (89 / size - 3.2)), 1) * 1.3 + 0.15 for ems in texts)
        return pictures + size * (lines / 2 + words.count("<h2>") + 3)

    size = _LARGEST_TYPE
    while height(size) > _BELOW_TITLE:
        size *= 0.99
    figures = (f"<figure>{fans}<figcaption>{text}</figcaption></figure>" for text, fans in shown)
    grid = f"grid-template-columns:repeat({across},1fr);--card:{card:.2f}mm"
    body = f'<div class="melds" style="{grid}">{"".join(figures)}</div>'
    body = f'<div style="font-size:{size:.2f}mm">{body}<div class="rules">{words}</div></div>'
    footer = ["Our house rules are in bold."] * any(rule.mark == "house" for rule in said)
    footer += [] if rules.base in RECIPES else [notice(rules)]
    return _page(rules, "How to play", body, footer)


def _score_page(rules: Rules, names: Sequence[str]) -> str:
    match = rules.match
    together, own_steps = match.format == "steps", match.format == "own-steps"
    rejoin = match.format == "pool" and match.rejoin
    if rules.scores_three_games:
        names = [f"{name or '_' * 9} game {game}" for game in (1, 2, 3) for name in names]
    # The columns that follow each player's points, and the rows that follow the hands.
    own = ["Step"] * own_steps + ["Buys"] * any(rules.claims.buys)
    own += ["So far"] * (not rules.contracts and not rules.scores_three_games)
    bonuses = {"Game bonus": match.game_bonus + match.shutout_bonus, "Hand bonus": match.hand_bonus}
    sums = [label for label in bonuses if bonuses[label] and match.format == "target"]
    sums += ["Total"] * (not rejoin) + ["Chips"] * (match.format == "deals")
    fixed = match.format in ("points", "deals") and 1 < match.deals <= _MOST_HANDS
    hands = len(rules.contracts) if together else match.deals if fixed else _MOST_HANDS
    pitch = min(24, (185 if own_steps else 205) / (hands + len(sums)))
    share = (140 if together or rejoin else 162) / len(names)
    narrow = share / (len(own) + (2 if own == ["Buys"] else 1.1))

    def row(label: object, contract: str = "", buys: int = 0) -> str:
        cells = (
            f"<th>{label}</th>" + f'<td class="contract">{_fitted(contract, 22)}</td>' * together
        )
        boxes = _boxes(buys, narrow - 1, pitch - 1)
        beside = "".join(f'<td class="small">{boxes * (title == "Buys")}</td>' for title in own)
        cells += f'<td class="player"></td>{beside}' * len(names)
        return f"<tr>{cells}{'<td class=player></td>' * rejoin}</tr>\n"

    head = '<th style="width:21mm">Hand</th>'
    rows = [row(n, buys=max(rules.claims.buys, default=0)) for n in range(1, hands + 1)]
    if together:
        head = '<th style="width:12mm">Step</th><th class=contract style="width:34mm">Contract</th>'
        rows = [row(n, each.label, rules.buys(n)) for n, each in enumerate(rules.contracts, 1)]
    for name in names:
        head += f'<th class="player">{_fitted(name, share / 9)}</th>'
        head += "".join(f'<th class="small" style="width:{narrow:.1f}mm">{t}</th>' for t in own)
    head += '<th class="player" style="width:22mm">Rejoined</th>' * rejoin
    table = (
        f'<table style="--row:{pitch:.2f}mm"><thead><tr>{head}</tr></thead>\n'
        f"<tbody>{''.join(rows)}</tbody><tfoot>{''.join(map(row, sums))}</tfoot></table>"
    )
    if own_steps:
        table += (
            f'<p style="margin-top:2mm;font-size:3.2mm">{_fitted(sheet(rules)[0].text, 200)}</p>'
        )
    return _page(rules, f"Date {'_' * 16}", table, _how_to_score(rules))


def _boxes(count: int, width: float, height: float) -> str:
    """So many boxes to tick, as large as fit. They hold no text for a spreadsheet to pick up."""
    if count in (0, UNLIMITED):
        return ""
    side = min(3.4, max(min(width / n, height / ceil(count / n)) for n in range(1, count + 1)))
    return f'<span style="--box:{side:.2f}mm">{"<i></i>" * count}</span>'


def _how_to_score(rules: Rules) -> list[str]:
    if rules.scores_three_games:
        return ["Under each game that a win counts in, write the winner's new total."]
    hints = ["Write each hand's points under each name, and 0 for none."]
    hints += ["Count an exact cut in that hand's points."] * bool(rules.deal.cut_bonus)
    return hints + ["Tick off each buy."] * any(rules.claims.buys)
