import sys
import venv

from tests.client.arrivals import logged, parents, run_agent, spans_of
from tests.support.repository import run
from tests.support.scratch import CHECKOUT

FAMILY = """
import atexit, multiprocessing, os, sys
from mindscape_client import Organism

organism = Organism("family")

def child(name):
    organism.thought(name)

if __name__ == "__main__":
    atexit.register(organism.thought, "at exit")
    organism.state("active")
    with organism.milestone("parent"):
        if (pid := os.fork()) == 0:
            atexit.unregister(organism.thought)
            child("os.fork")
            sys.exit(3)
        os.waitpid(pid, 0)
        for method in ("fork", "forkserver", "spawn"):
            process = multiprocessing.get_context(method).Process(target=child, args=[method])
            process.start()
            process.join()
    unfinished = organism.step("unfinished").start()
    raise KeyError("the agent's own")
"""

BRIEF = """
from mindscape_client import Client, Organism
organism = Organism("brief", client=Client(exit_timeout=%s))
organism.thought("unheard")
"""


def test_parent_and_children_each_deliver_their_own_as_they_exit(tenant, home):
    (home / "family.py").write_text(FAMILY)
    result = run_agent(tenant, "-W", "ignore::DeprecationWarning", home / "family.py")
    assert (result.returncode, result.stderr.count("Traceback"), "Mindscape" in result.stderr) == (
        1,
        1,
        False,
    )

    spans = spans_of(tenant)
    assert parents(spans) == {
        **dict.fromkeys(["os.fork", "fork"], "parent"),
        **dict.fromkeys(["parent", "forkserver", "spawn", "at exit", "unfinished"]),
    }
    assert (spans["parent"]["status"], spans["unfinished"]["status"]) == ("OK", "ERROR")
    assert len({span["id"] for span in spans.values()}) == len(spans)
    assert len(logged(tenant, "organism.state_reported")) == 1


def test_neither_a_hung_server_nor_a_stopped_one_keeps_the_agent_from_exiting(tenant, relay):
    relay.fault = lambda body: "hang"
    hung = run_agent(tenant, "-c", BRIEF % 0.3, MINDSCAPE_URL=relay.url)
    relay.ended.set()
    relay.shutdown()
    relay.server_close()
    stopped = run_agent(tenant, "-c", BRIEF % 3600, MINDSCAPE_URL=relay.url)
    for result, cause in [(hung, "too slow"), (stopped, "Cannot reach")]:
        [line] = result.stderr.splitlines()
        assert (result.returncode, cause in line) == (0, True)


def test_it_installs_from_its_folder_with_nothing_else_and_reports(tenant, home):
    venv.create(home / "bare", symlinks=True)
    python = home / "bare/bin/python"
    pip = [sys.executable, "-m", "pip"]
    run(*pip, "wheel", "--no-build-isolation", "--no-index", CHECKOUT / "client", cwd=home)
    [wheel] = home.glob("*.whl")
    run(*pip, "--python", python, "install", "--no-index", "--no-compile", wheel, cwd=home)

    [packages] = home.glob("bare/lib/*/site-packages")
    assert {path.name.split("-")[0] for path in packages.iterdir()} == {"mindscape_client"}
    assert (packages / "mindscape_client/py.typed").exists()
    assert run_agent(tenant, "-I", "-c", BRIEF % 60, python=python).stderr == ""
    assert list(spans_of(tenant)) == ["unheard"]
