"""Other people's code, run in processes that can be stopped. This is no sandbox.

| File | Its job |
|---|---|
| `worker.py`, `serving.py` | Starting, timing and stopping a process; and what runs inside it |
| `matches.py`, `seat.py` | A tournament with a process for each bot; and the bot's side of that |
| `bot_folder.py`, `bot_file.py` | Trying each file of a folder; and a file as a bot |
"""
