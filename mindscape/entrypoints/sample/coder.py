"""A coding agent's sessions, as the lines of the transcripts that it would write."""

from dataclasses import dataclass
from typing import Any

from mindscape.entrypoints.sample.scene import CHEAP, STRONG, Cue, Scene


@dataclass(frozen=True)
class _Task:
    project: str
    branch: str
    title: str
    prompt: str
    module: str
    cause: str
    outcome: str


_TASKS = (
    _Task(
        "seed-shop",
        "fix/rounding",
        "Mend the cart's rounding",
        "The cart is a cent off for three packets, and Casimir told me that Stripe refuses it. Mend it.",
        "cart",
        "each line is rounded before the sum",
        "I switched to Decimal. `cart_total` calls `round_price` only once, in src/cart.py.",
    ),
    _Task(
        "seed-shop",
        "feat/back-orders",
        "Allow back orders",
        "Let people order seeds that are out of stock. We decided to keep the dates in Postgres.",
        "stock",
        "stock is checked before the order exists",
        "`place_order` raised OutOfStockError. I decided to add a BackOrder table in src/stock.py.",
    ),
    _Task(
        "choir-rota",
        "main",
        "Keep the rota in local time",
        "Rehearsals show an hour late since the clocks changed. I'll send Odile the new rota by Friday.",
        "schedule",
        "times are stored without a zone",
        "I switched to zoneinfo. `next_rehearsal` in src/schedule.py uses SQLite for the dates.",
    ),
)


_SCOLDINGS = (
    ("hypothesis", "No, we use uv here, not pip."),
    ("freezegun", "Don't install with pip. This repo is on uv."),
    ("coverage", "I told you: uv, never pip!"),
)
"""One mistake that recurs, of which a meditation makes a lesson."""


class _Transcript:
    def __init__(self, scene: Scene, task: _Task) -> None:
        self.scene = scene
        self.run_id = f"sample-{task.project}-{scene.start:%m%d-%H%M%S}"
        self._envelope = {
            "sessionId": self.run_id,
            "cwd": f"/home/sample/{task.project}",
            "gitBranch": task.branch,
        }
        self._cached = {"": 0}
        self._fresh = {"": 14_000}
        self.subagent = ""

    def line(self, kind: str, **fields: Any) -> None:
        scene = self.scene
        side = {"isSidechain": True, "agentId": self.subagent} if self.subagent else {}
        stamp = {"type": kind, "uuid": scene.next_id(), "timestamp": scene.now.isoformat()}
        scene.cues.append(Cue(scene.now, self.run_id, self._envelope | side | stamp | fields))

    def prompt(self, text: str) -> None:
        self.line("user", message={"content": text})

    def pause(self, minutes: int) -> None:
        """Longer than the cache lives, so the next call writes it all again."""
        self.scene.wait(minutes * 60)
        self._fresh[""], self._cached[""] = self._fresh[""] + self._cached[""], 0

    def say(self, text: str, *uses: dict[str, Any]) -> None:
        self.scene.about(2.5)
        who = self.subagent
        read, written, output = (
            self._cached.get(who, 0),
            self._fresh.get(who, 6000),
            self.scene.chance.randint(90, 700),
        )
        usage = {"input_tokens": 6, "cache_read_input_tokens": read, "cache_creation_input_tokens": written}
        usage |= {"output_tokens": output}
        lives = {"cache_creation": {"ephemeral_1h_input_tokens": 0 if who else written}}
        self._cached[who], self._fresh[who] = read + written, output
        content = [{"type": "text", "text": text}, *uses]
        message = {"id": self.scene.next_id(), "model": CHEAP if who else STRONG, "content": content}
        self.line(
            "assistant",
            message=message | {"usage": usage | lives, "stop_reason": "tool_use" if uses else "end_turn"},
        )

    def ask(self, text: str, tool: str, **input: str) -> str:
        id = self.scene.next_id()
        self.say(text, {"type": "tool_use", "id": id, "name": tool, "input": input})
        return id

    def answer(self, id: str, output: str, seconds: float = 0.3, *, failed: bool = False) -> None:
        self.scene.about(seconds)
        self._fresh[self.subagent] += len(output) // 4
        result = {"type": "tool_result", "tool_use_id": id, "content": output, "is_error": failed}
        self.line("user", message={"content": [result]})


def _mend(session: _Transcript, task: _Task) -> None:
    path, brief = f"src/{task.module}.py", f"Find every use of {task.module}, and say what calls it."
    session.prompt(task.prompt)
    session.line("ai-title", aiTitle=task.title)
    spawn = session.ask(
        "I'll have the code searched first.",
        "Task",
        subagent_type="Explore",
        description=f"Survey {task.module}",
        prompt=brief,
    )
    session.subagent = session.scene.next_id()
    session.prompt(brief)
    session.answer(
        session.ask("Searching.", "Grep", pattern=task.module), f"{path}\ntests/test_{task.module}.py"
    )
    session.answer(session.ask("Reading the module.", "Read", file_path=path), "def total(lines): ...\n" * 60)
    session.say(found := f"In {path}, {task.cause}.")
    session.subagent = ""
    session.answer(spawn, found)
    session.answer(
        session.ask(f"That explains it: {task.cause}.", "Edit", file_path=path), "The file has been updated."
    )
    failure = f"FAILED tests/test_{task.module}.py::test_old_behaviour\n1 failed, 41 passed"
    session.answer(session.ask("Now the tests.", "Bash", command="pytest -q"), failure, 3, failed=True)
    test = f"tests/test_{task.module}.py"
    session.answer(
        session.ask("That test pins the fault itself.", "Edit", file_path=test), "The file has been updated."
    )
    session.answer(session.ask("Once more.", "Bash", command="pytest -q"), "42 passed", 3)
    session.say(f"Done. The cause was that {task.cause}. {task.outcome} All 42 tests pass.")


def _install(session: _Transcript, package: str, scolding: str) -> None:
    session.prompt(f"Add {package} for the tests.")
    wrong = session.ask("Installing it.", "Bash", command=f"pip install {package}")
    session.answer(wrong, f"Successfully installed {package}", 4)
    session.say("It is installed.")
    session.scene.about(20)
    session.prompt(scolding)
    session.answer(session.ask("Sorry.", "Bash", command=f"uv add --dev {package}"), f"+ {package}")
    session.say("It is in the lock file now.")


def short_session(scene: Scene) -> None:
    task = scene.chance.choice(_TASKS)
    _mend(_Transcript(scene, task), task)


def long_session(scene: Scene) -> None:
    task = _TASKS[(scene.start.toordinal() + scene.start.hour) % len(_TASKS)]
    session = _Transcript(scene, task)
    _mend(session, task)
    scene.about(90)
    session.prompt("Did this ever show in the server's log?")
    log = "".join(
        f"12:{n // 60 % 60:02}:{n % 60:02} GET /{task.module} 200 in {n % 37 + 9} ms\n" for n in range(2400)
    )
    session.answer(session.ask("I'll look.", "Bash", command="cat var/server.log"), log)
    session.say("No. Every request succeeded: the answers were wrong, not failing.")
    scene.about(30)
    _install(session, *_SCOLDINGS[scene.start.toordinal() % len(_SCOLDINGS)])
    session.pause(75)
    session.prompt("Commit it and open a pull request.")
    commit = f"[{task.branch} {scene.next_id()[:7]}] {task.title}\n 2 files changed"
    session.answer(session.ask("Committing.", "Bash", command=f'git commit -am "{task.title}"'), commit)
    session.answer(
        session.ask("Opening it.", "mcp__github__create_pull_request", title=task.title), "Opened #17", 1.5
    )
    session.say("Committed, and pull request 17 is open.")
