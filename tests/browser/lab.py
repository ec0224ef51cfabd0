"""Real JupyterLab in Chromium, for tests and for plain scripts.

with start_lab() as lab, lab.open(["import rummylab as rl", "rl.Card('Ks')"]) as notebook:
    notebook.run_all()
    notebook.page.locator(".jp-OutputArea img").wait_for()
    assert notebook.evaluate("len(rl.VARIANTS)") == 8
    notebook.screenshot("king.png")
    notebook.save()
    lab.come_back(notebook)  # on a new server
"""

import ast
import itertools
import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import quote, urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import nbformat
from playwright.sync_api import expect, sync_playwright

PATIENCE = 180  # seconds; only a failure waits this long
NO_CHROMIUM = "Chromium was not found. Put it on PATH, or set RUMMYLAB_CHROMIUM to its path."

_SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    # Draw every cell, so that a test can find outputs that are scrolled out of view.
    "notebook-extension/tracker": {"windowingMode": "none"},
    "docmanager-extension/plugin": {"autosave": False},
}
_KERNEL_READY = """() => {
    const panel = window.jupyterapp?.shell.currentWidget;
    const kernel = panel?.sessionContext?.session?.kernel;
    return panel?.context?.isReady && kernel?.connectionStatus === "connected"
        && kernel.status === "idle" && !document.getElementById("jupyterlab-splash");
}"""
# In a window that has just narrowed, the toolbar spills over the cells until its items fold away.
_TOOLBAR_FOLDED = """() => [...document.querySelectorAll(".jp-NotebookPanel-toolbar > *")].every(
    item => item.getBoundingClientRect().top <= item.parentNode.getBoundingClientRect().top + 20)"""
_EXECUTE = """async ([code, user_expressions]) => {
    const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
    const request = {code, user_expressions, store_history: false, stop_on_error: false};
    return (await kernel.requestExecute(request).done).content;
}"""
_CELL_ERRORS = """() => jupyterapp.shell.currentWidget.model.toJSON().cells
    .flatMap(cell => cell.outputs ?? []).filter(output => output.output_type === "error")
    .map(error => error.traceback.join("\\n"))"""


def find_chromium():
    chosen = os.environ.get("RUMMYLAB_CHROMIUM")
    names = [chosen] if chosen else ["chromium", "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


def private_environment(folder):
    """The environment for a Jupyter that neither reads nor changes the user's own settings."""
    names = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    names += ["JUPYTERLAB_SETTINGS_DIR", "JUPYTERLAB_WORKSPACES_DIR"]
    kept = {name: value for name, value in os.environ.items() if not name.startswith("JUPYTER")}
    return kept | {name: str(Path(folder, name.lower())) for name in names}


def fetch(url, token=None, method="GET"):
    """A local server's JSON answer, asked for directly even where a proxy is set."""
    headers = {"Authorization": f"token {token}"} if token else {}
    request = Request(url, headers=headers, method=method)
    with build_opener(ProxyHandler({})).open(request, timeout=PATIENCE) as reply:
        return json.loads(reply.read() or "null")


def await_server(process, environment, log):
    """The details (url, token, root_dir) of a starting server, once it answers."""
    deadline = time.monotonic() + PATIENCE
    while process.poll() is None and time.monotonic() < deadline:
        for path in Path(environment["JUPYTER_RUNTIME_DIR"]).glob("jpserver-*.json"):
            try:
                server = json.loads(path.read_text())
                fetch(server["url"] + "api/status", server["token"])
                return server
            except (OSError, ValueError):
                pass  # the file is half written, or the port is not open yet
        time.sleep(0.1)
    raise RuntimeError(f"JupyterLab did not start:\n{log.read_text()}")


@contextmanager
def running(command, environment, log, **options):
    """A process that writes to the file `log`, and is stopped on the way out."""
    with log.open("w") as output:
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        process = subprocess.Popen(command, env=environment, **streams | options)
    try:
        yield process
    finally:
        process.terminate()
        try:
            process.wait(30)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


@contextmanager
def start_lab():
    """One JupyterLab on loopback and one Chromium, both gone on the way out."""
    chromium = find_chromium()
    if not chromium:
        raise RuntimeError(NO_CHROMIUM)
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="rummylab-")))
        root, log, environment = home / "notebooks", home / "lab.log", private_environment(home)
        root.mkdir()
        environment["JUPYTER_TOKEN"] = secrets.token_hex(16)
        for plugin, values in _SETTINGS.items():
            folder = Path(environment["JUPYTERLAB_SETTINGS_DIR"], "@jupyterlab")
            path = folder / f"{plugin}.jupyterlab-settings"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(values))
        playwright = stack.enter_context(sync_playwright())
        browser = playwright.chromium.launch(executable_path=chromium, timeout=PATIENCE * 1000)
        stack.callback(browser.close)
        expect.set_options(timeout=PATIENCE * 1000)
        lab = Lab(browser, root, environment, log)
        stack.callback(lab.stop)
        lab.start()
        yield lab


class Lab:
    """A browser, and a server as the launcher runs it. `root` is the folder that it shows."""

    def __init__(self, browser, root, environment, log):
        self.browser, self.root = browser, root
        self._environment, self._log = environment, log
        self._numbers = itertools.count(1)
        self._server = ExitStack()
        self.url = self.token = None

    def start(self):
        """Start a server, on a new port."""
        launch = "import sys, rummylab.cli; rummylab.cli.run_jupyterlab(sys.argv[1:])"
        command = [sys.executable, "-c", launch, "--no-browser"]
        command += ["--ip=127.0.0.1", "--port=0", f"--ServerApp.root_dir={self.root}"]
        command += ["--LabApp.expose_app_in_browser=True", "--LabApp.extension_manager=readonly"]
        command += ["--ServerApp.jpserver_extensions=jupyter_lsp=False"]
        server = running(command, self._environment, self._log, cwd=self.root)
        details = await_server(self._server.enter_context(server), self._environment, self._log)
        self.url, self.token = details["url"], details["token"]

    def stop(self):
        """Stop the server, and with it every kernel."""
        self._server.close()

    def come_back(self, notebook):
        """Stop the server, start a new one on the same folder, and open the `notebook` there.

        Save it first, with `notebook.save()`, or it opens as it last was on disk.
        """
        notebook.page.goto("about:blank")
        self.stop()
        self.start()
        notebook.visit(self.url, self.token)

    @contextmanager
    def open(self, source, *, width=1280, height=900, touch=False, dark=False):
        """Open a list of cells (code as text, or nbformat cells), or a copy of a notebook file.

        It is untrusted, as in a fresh clone, and has a folder, workspace and kernel of its own.
        Leaving the block fails if the page had an error or asked for anything beyond the server.
        """
        folder = self.root / f"notebook-{next(self._numbers)}"
        folder.mkdir()
        if isinstance(source, str | Path):
            path = Path(shutil.copy(source, folder))
        else:
            path = folder / "cells.ipynb"
            write_notebook(path, source)
        context = self.browser.new_context(
            viewport={"width": width, "height": height}, has_touch=touch
        )
        context.set_default_timeout(PATIENCE * 1000)
        try:
            notebook = Notebook(context.new_page(), path)
            notebook.visit(self.url, self.token)
            notebook.set_theme(dark=dark)  # the server remembers the last page's theme
            yield notebook
            notebook.check()
        finally:
            context.close()
            for session in fetch(f"{self.url}api/sessions", self.token):
                if session["path"].startswith(f"{folder.name}/"):
                    fetch(f"{self.url}api/sessions/{session['id']}", self.token, "DELETE")


def write_notebook(path, cells):
    cells = [nbformat.v4.new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), path)


class Notebook:
    """An open notebook. `page` is Playwright's, and `path` is the file in the kernel's folder."""

    def __init__(self, page, path):
        self.page, self.path = page, path
        self.faults = []
        self._server = None
        page.on("pageerror", self._note_error)
        page.on("request", self._note_request)
        page.on("websocket", self._note_request)

    def visit(self, url, token):
        """Open the notebook on the server at `url`, and wait for its kernel."""
        self._server, folder = urlsplit(url).netloc, self.path.parent.name
        tree = f"lab/workspaces/{folder}/tree/{folder}/{quote(self.path.name)}"
        self.page.goto(f"{url}{tree}?token={token}")
        self.page.wait_for_function(_KERNEL_READY)
        self.page.evaluate("jupyterapp.shell.collapseLeft()")

    def save(self):
        self.page.evaluate("async () => { await jupyterapp.shell.currentWidget.context.save(); }")

    def reload(self):
        """Load the page again, beside the same kernel."""
        self.page.reload()
        self.page.wait_for_function(_KERNEL_READY)

    def restart_kernel(self):
        restart = "() => jupyterapp.shell.currentWidget.sessionContext.restartKernel()"
        self.page.evaluate(restart)
        self.page.wait_for_function(_KERNEL_READY)

    def _note_error(self, error):
        # anywidget raises this on a busy machine, and no harm comes: see Feed in painter.py.
        if "Failed to initialize model" not in str(error.stack or error):
            self.faults.append(f"Page error: {error.stack or error}")

    def _note_request(self, request):
        address = urlsplit(request.url)
        if address.scheme not in ("data", "blob") and address.netloc != self._server:
            self.faults.append(f"Request beyond the server: {request.url}")

    def check(self):
        """Fail if anything has gone wrong on the page so far."""
        assert not self.faults, "\n".join(self.faults)

    def command(self, name, **arguments):
        """Run one of JupyterLab's commands to its end."""
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args); }"
        self.page.evaluate(script, [name, arguments])

    def run_all(self):
        """Run every cell, and fail if one raises. A widget may be drawn later: wait for it."""
        self.command("notebook:run-all-cells")
        errors = self.page.evaluate(_CELL_ERRORS)
        assert not errors, "\n".join(errors)

    def execute(self, code):
        """Run statements in the kernel, outside any cell."""
        _succeeded(self.page.evaluate(_EXECUTE, [code, {}]))

    def evaluate(self, expression):
        """An expression's value in the kernel: itself if it is a literal, or else its repr."""
        # As bytes, the repr escapes IPython's pretty-printer, which cuts long lists short.
        reply = self.page.evaluate(_EXECUTE, ["", {"value": f"repr(({expression})).encode()"}])
        value = _succeeded(_succeeded(reply)["user_expressions"]["value"])
        text = ast.literal_eval(value["data"]["text/plain"]).decode()
        try:
            return ast.literal_eval(text)
        except (ValueError, SyntaxError):
            return text

    def set_theme(self, *, dark):
        theme = "JupyterLab Dark" if dark else "JupyterLab Light"
        if self.page.locator("body").get_attribute("data-jp-theme-name") != theme:
            self.command("apputils:change-theme", theme=theme)
        self.page.wait_for_function(
            """theme => document.body.dataset.jpThemeName === theme
                && !document.getElementById("jupyterlab-splash")""",
            arg=theme,
        )

    def resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})
        self.page.evaluate("new Promise(requestAnimationFrame)")  # Lumino lays out on the next one
        self.page.wait_for_function(_TOOLBAR_FOLDED)

    def screenshot(self, path, selector=None):
        """Save a picture of the window, or of the first element that matches `selector`."""
        (self.page.locator(selector).first if selector else self.page).screenshot(path=path)


def _succeeded(reply):
    assert reply["status"] == "ok", "\n".join(reply.get("traceback", [reply["status"]]))
    return reply
