"""Drives a tab of headless Chromium over its DevTools pipe, for tests of what a user does."""

import contextlib
import itertools
import json
import os
import select
import subprocess

from support.browser import CHROMIUM, FLAGS

TIMEOUT_SECONDS = 120


class Tab:
    def __init__(self, process):
        self._process = process
        self._message_ids = itertools.count(1)
        self._unread = bytearray()
        self._session = {}
        target = self.send("Target.createTarget", url="about:blank")
        self._session = self.send("Target.attachToTarget", **target, flatten=True)
        self.send("Page.enable")

    def _receive_message(self, is_expected):
        while True:
            while (end := self._unread.find(0)) < 0:
                assert select.select([self._process.stdout], [], [], TIMEOUT_SECONDS)[0]
                chunk = os.read(self._process.stdout.fileno(), 1 << 20)
                assert chunk, "the browser has quit"
                self._unread += chunk
            message = json.loads(self._unread[:end])
            del self._unread[: end + 1]
            if is_expected(message):
                return message

    def _post_message(self, method, parameters):
        message = {"id": next(self._message_ids), "method": method, "params": parameters}
        self._process.stdin.write(json.dumps(message | self._session).encode() + b"\0")
        self._process.stdin.flush()
        return message["id"]

    def send(self, method, **parameters):
        message_id = self._post_message(method, parameters)
        reply = self._receive_message(lambda message: message.get("id") == message_id)
        assert "error" not in reply, reply["error"]
        return reply["result"]

    def visit(self, url):
        self._post_message("Page.navigate", {"url": url})
        self._receive_message(lambda message: message.get("method") == "Page.loadEventFired")

    def evaluate(self, script):
        """Return the value of `script`, awaiting it if it is a promise."""
        reply = self.send(
            "Runtime.evaluate", expression=script, awaitPromise=True, returnByValue=True
        )
        assert "exceptionDetails" not in reply, reply["exceptionDetails"]
        return reply["result"].get("value")

    def drop(self, path):
        data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
        for step in ("dragEnter", "dragOver", "drop"):
            self.send("Input.dispatchDragEvent", type=step, x=200, y=60, data=data)


@contextlib.contextmanager
def open_tab(profile):
    flags = [flag for flag in FLAGS if not flag.startswith("--virtual-time")]
    flags += [f"--user-data-dir={profile}", "--remote-debugging-pipe"]
    flags += ["--no-sandbox"] * (os.geteuid() == 0)
    # The pipe is descriptors 3 and 4.
    command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", CHROMIUM, *flags]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            yield Tab(process)
        finally:
            process.terminate()
