"""What a program can rely on in the installed rummylab, by how a user reaches it.

To keep a release's listing, run this file with that release's Python:

    python tests/releases/listing.py > tests/releases/1.1.json
"""

import inspect
import json
import re
from contextlib import redirect_stdout, suppress
from importlib.metadata import entry_points
from io import StringIO

import rummylab as rl

MODULES = ("bots", "course", "envs", "odds", "season")
#: Programs unpack these, so the number and order of their fields is promised too.
UNPACKED = ("move", "advice", "estimate", "score line")
ERRORS = ("RummyError", "CardError", "RulesError", "IllegalMove")


def handed_out():
    """One of each thing that the public functions give to a user."""
    hand = "2c 3c 4c / 9d 9h 9s / Js Qs Ks / 2h"
    game = rl.position("gin", [f"{hand} 5d".replace("/", ""), None], phase="play", seed=1)
    view = game.view()
    game.play("knock 5d")
    event = game.view().history[-1]
    game.play(game.options()[0])
    chances = rl.odds.score_distribution("gin", 10, seed=1)
    exercise = rl.course.puzzle("gin", 1)
    return {
        "advice": rl.bots.advise(view),
        "analysis": rl.analyse(view, 2),
        "arrangement": rl.optimise(hand, "gin"),
        "card": rl.Card("Ts"),
        "contract": rl.VARIANTS["ten-step"].contracts[0],
        "contract chances": rl.odds.contract_chances("ten-step", 10, seed=1),
        "drill": rl.drill(game, 0, file=None),
        "estimate": chances.mean,
        "event": event,
        "exercise": exercise,
        "explanation": rl.explain(hand, "gin"),
        "finding": rl.season.standings(game.log),
        "followed": rl.follow(),
        "game": game,
        "hand lab": rl.hand_lab(hand, "gin"),
        "hint": exercise.hint(),
        "homework": rl.course.Homework("week", {"knock": "decisions/knock"}),
        "illegal move": rl.IllegalMove("No."),
        "joker worth": rl.odds.joker_worth("indian", 10, seed=1),
        "knock": rl.settle_knock(hand, "Kh"),
        "log": game.log,
        "meld": rl.optimise(hand, "gin").melds[0],
        "move": event.move,
        "pure run chance": rl.odds.pure_run_chance("indian", 10, seed=1),
        "record": game.record,
        "replay": rl.replay(game),
        "report": rl.report(game, 0),
        "result": game.results[0],
        "rules": game.rules,
        "score distribution": chances,
        "score line": game.results[0].lines[0],
        "score pad": rl.score_pad("gin", 2),
        "table": rl.play("gin", seed=1),
        "tournament": rl.tournament("indian", ["simple", "simple"], matches=1, seed=1),
        "verdict": rl.check_meld("2c 3c 4c", "gin"),
        "view": view,
        "walkthrough": rl.course.walkthrough("basic/a-turn"),
    }


def arguments_of(function):
    """The name, kind and default of each. An argument that must be given has the default None."""
    arguments = inspect.signature(function).parameters.values()
    return [[each.name, each.kind.name, _default(each)] for each in arguments]


def _default(argument):
    return None if argument.default is argument.empty else repr(argument.default)


def members_of(thing):
    """Each public member by name: a method, or None for a value, which is not worked out."""
    inherited = {*dir(tuple), *dir(int), *dir(Exception)}
    own = {name for kind in type(thing).__mro__ if _is_ours(kind) for name in vars(kind)}
    members = {}
    for name in dir(thing):
        if not name.startswith("_") and (name in own or name not in inherited):
            found = inspect.getattr_static(thing, name)
            is_method = inspect.isfunction(found) or isinstance(found, classmethod | staticmethod)
            members[name] = getattr(thing, name) if is_method and name in own else None
    return members


def _is_ours(kind):
    return kind.__module__.startswith("rummylab")


def public_names(things):
    """Each public name, with its function, or with None if it is not one to call."""
    names = {}
    for prefix, module in {"rl": rl, **{f"rl.{m}": getattr(rl, m) for m in MODULES}}.items():
        for name in module.__all__:
            found = getattr(module, name)
            is_class = inspect.isclass(found) and prefix == "rl" and name not in ERRORS
            names[f"{prefix}.{name}"] = found if inspect.isfunction(found) or is_class else None
    for label, thing in things.items():
        names |= {f"{label}.{name}": member for name, member in members_of(thing).items()}
    return names


def launcher_flags():
    """Those that --help shows."""
    (command,) = entry_points(group="console_scripts", name="rummylab")
    with redirect_stdout(StringIO()) as shown, suppress(SystemExit):
        command.load()(["--help"])
    options = re.findall(r"^  (-\S.*?)(?:  |$)", shown.getvalue(), re.MULTILINE)
    return re.findall(r"--[\w.-]+", " ".join(options))


def listing(things):
    """From each name to its arguments, or to None if it takes no call."""
    found = {name: call and arguments_of(call) for name, call in public_names(things).items()}
    facts = [
        *(f"variant {name}" for name in rl.VARIANTS),
        *(f"setting {name}" for name in rl.VARIANTS["basic"].settings),
        *(f"flag {flag}" for flag in launcher_flags()),
        *(f"{label} unpacks as {', '.join(things[label]._fields)}" for label in UNPACKED),
        *(
            f"{name} is a {kind.__name__}"
            for name in ERRORS
            for kind in (rl.RummyError, ValueError)
            if issubclass(getattr(rl, name), kind)
        ),
    ]
    return found | dict.fromkeys(facts)


if __name__ == "__main__":
    lines = [f"{json.dumps(k)}: {json.dumps(v)}" for k, v in sorted(listing(handed_out()).items())]
    print("{", ",\n".join(lines), "}", sep="\n")
