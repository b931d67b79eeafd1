"""A small client of the Debug Adapter Protocol, which starts `skulk debug` as an editor would."""
import json
import queue
import subprocess
import threading

from harness import PATIENCE, SKULK, WINDOWS, CommandTest


class Refused(Exception):
    pass


class Editor:
    def __init__(self, folder, environment=None):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen([SKULK, "debug"], cwd=folder, env=environment, **pipes)
        self.folder, self.sent, self.events, self.console = folder, 0, [], ""
        self.thread = self.stop = None
        self.messages = queue.Queue()
        self.reader = threading.Thread(target=self.read_all)
        self.reader.start()

    def read_all(self):
        """Anything on the stream but a whole message ends it."""
        try:
            while header := self.process.stdout.readline():
                name, length = header.decode().split(": ")
                assert name == "Content-Length" and length.endswith("\r\n") and self.process.stdout.readline() == b"\r\n"
                self.messages.put(json.loads(self.process.stdout.read(int(length)).decode()))
        finally:
            self.messages.put(None)

    def close(self):
        self.process.kill()
        self.reader.join()
        self.process.__exit__(None, None, None)

    def write(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def write_body(self, body):
        self.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def receive(self):
        message = self.messages.get(timeout=PATIENCE)
        assert message, f"the adapter has ended:\n{self.console}"
        if message.get("event") == "output":
            self.console += message["body"]["output"]
        if message["type"] == "event":
            self.events.append(message)
        return message

    def response(self):
        while (message := self.receive())["type"] != "response":
            pass
        if not message["success"]:
            raise Refused(message["message"])
        return message.get("body")

    def ask(self, command, **arguments):
        self.sent += 1
        self.write_body(json.dumps({"seq": self.sent, "type": "request", "command": command, "arguments": arguments}).encode())
        return self.response()

    def event(self, *names):
        """Takes the oldest of these kinds."""
        while not (found := [event for event in self.events if event["event"] in names]):
            self.receive()
        self.events.remove(found[0])
        return {"event": found[0]["event"], **found[0].get("body", {})}

    def path(self, name):
        path = str(self.folder / name)
        return "z:" + path.replace("/", "\\") if WINDOWS else path

    def mark(self, name, *breakpoints):
        wanted = [each if isinstance(each, dict) else {"line": each} for each in breakpoints]
        return self.ask("setBreakpoints", source={"path": self.path(name)}, breakpoints=wanted)["breakpoints"]

    def launch(self, program="scene.lua", **arguments):
        self.ask("launch", program=program, **{"headless": True, **arguments})
        self.ask("configurationDone")

    def stopped(self):
        """Waits for a stop, and gives its line."""
        self.stop = self.event("stopped", "terminated")
        assert self.stop["event"] == "stopped", f"the game has ended:\n{self.console}"
        self.thread = self.stop["threadId"]
        return self.frames()[0]["line"]

    def go(self, command):
        self.ask(command, threadId=self.thread)
        return self.stopped()

    def exit_code(self):
        event = self.event("stopped", "exited")
        assert event["event"] == "exited", event
        self.event("terminated")
        return event["exitCode"]

    def finish(self):
        self.ask("continue", threadId=self.thread)
        return self.exit_code()

    def frames(self, thread=None):
        return self.ask("stackTrace", threadId=thread or self.thread)["stackFrames"]

    def scopes(self, frame=None):
        scopes = self.ask("scopes", frameId=(frame or self.frames()[0])["id"])["scopes"]
        return {scope["name"]: scope["variablesReference"] for scope in scopes}

    def variables(self, reference, **paging):
        return {each["name"]: each for each in self.ask("variables", variablesReference=reference, **paging)["variables"]}

    def values(self, scope="Locals", frame=None):
        return {name: each["value"] for name, each in self.variables(self.scopes(frame)[scope]).items()}

    def evaluate(self, expression, context="watch", frame=None):
        return self.ask("evaluate", expression=expression, context=context, frameId=(frame or self.frames()[0])["id"])

    def value(self, expression, context="watch", frame=None):
        return self.evaluate(expression, context, frame)["result"]


class DebugTest(CommandTest):
    def editor(self, environment=None, **options):
        editor = Editor(self.folder, environment)
        self.addCleanup(editor.close)
        editor.ask("initialize", adapterID="skulk", **options)
        editor.event("initialized")
        return editor
