"""One board over one tree of moves. Playing, following, replaying and solving are its modes.

`tree` holds each `line` of play and the place on show, and `played` is a line with people and bots.
`prompts` and `gestures` turn clicks into moves, an `editor` turns them into a position, and
`advice` says what moves are worth. `widget` joins them, inside the `toolbar`'s frame. Each
`*_scene` is JSON, which `static` paints.
"""
