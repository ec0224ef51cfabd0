"""What every widget is built on: its still picture, keys, errors, lock and closing."""

from rummylab.ui.shell.background import Background
from rummylab.ui.shell.controls import Action, Controls, offer, styled, switch
from rummylab.ui.shell.painter import Gesture, Painter, Scene, script, style
from rummylab.ui.shell.widget import LOCK, Notice, Shell

__all__ = [
    "LOCK", "Action", "Background", "Controls", "Gesture", "Notice", "Painter", "Scene", "Shell",
    "offer", "script", "style", "styled", "switch",
]  # fmt: skip
