import asyncio
import inspect
from concurrent.futures import ThreadPoolExecutor

import pytest
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.sampling import ALWAYS_OFF, ALWAYS_ON

from mindscape_client import Organism, carry, current_step
from tests.client.arrivals import parents, spans_of


def test_steps_nest_across_threads_tasks_and_processes(tenant, organism):
    @organism.step
    async def branch(name):
        async with organism.step(name):
            await asyncio.sleep(0)
            await asyncio.to_thread(organism.thought, f"in {name}")

    async def both():
        await asyncio.gather(branch("left"), branch("right"))

    with organism.milestone("root") as root, ThreadPoolExecutor(2) as pool:
        asyncio.run(both())
        list(pool.map(carry(organism.thought), ["carried", "carried too"]))
        pool.submit(organism.thought, "named", parent=root).result()
        beside = organism.step("beside").start()
        assert current_step() is root
    beside.end()
    organism.thought("by header", parent=root.ref.traceparent)
    organism.thought("after")

    assert inspect.iscoroutinefunction(branch)
    assert parents(spans_of(tenant, organism)) == {
        **dict.fromkeys(["root", "after"]),
        **dict.fromkeys(["branch", "carried", "carried too", "named", "beside", "by header"], "root"),
        "left": "branch",
        "right": "branch",
        "in left": "left",
        "in right": "right",
    }


def test_a_generator_is_the_parent_only_while_it_runs(tenant, organism):
    @organism.tool
    def echo():
        with organism.step("inner"):
            try:
                heard = yield 1
                yield heard
            except KeyError:
                organism.thought("caught")
                yield "mended"
        return "done"

    def undecorated():
        with organism.step("left open"):
            yield

    with organism.milestone("consumer"):
        items = echo()
        assert next(items) == 1
        organism.thought("between")
        assert (items.send(2), items.throw(KeyError())) == (2, "mended")
        with pytest.raises(StopIteration, match="done"):
            next(items)
        next(open := undecorated())
    open.close()
    organism.thought("after")

    spans = spans_of(tenant, organism)
    assert parents(spans) == {
        **dict.fromkeys(["consumer", "after"]),
        **dict.fromkeys(["echo", "between", "left open"], "consumer"),
        "inner": "echo",
        "caught": "inner",
    }
    assert ({span["status"] for span in spans.values()}, spans["echo"]["output"]) == ({"OK"}, "done")


def test_so_is_an_async_generator_even_one_that_is_left_unfinished(tenant, organism, caplog):
    @organism.step
    async def stream():
        try:
            yield (yield 1)
        finally:
            await asyncio.sleep(0)
            organism.thought("tidying")

    async def consume():
        async with organism.milestone("consumer"):
            items = stream()
            assert (await anext(items), await items.asend(2)) == (1, 2)
            organism.thought("between")
        return items

    asyncio.run(consume())
    spans = spans_of(tenant, organism)
    assert parents(spans) == {
        "consumer": None,
        "stream": "consumer",
        "between": "consumer",
        "tidying": "stream",
    }
    assert (spans["stream"]["status"], caplog.text.count("ERROR")) == ("OK", 0)


def test_the_agents_exceptions_pass_through_and_mark_the_step(tenant, organism):
    class GraphInterrupt(Exception):
        pass

    class Shed:
        @organism.tool
        def open(self, error):
            raise error

        @organism.step
        @classmethod
        def drip(cls, error):
            yield
            raise error

    @organism.milestone
    async def cancelled():
        asyncio.current_task().cancel()
        await asyncio.sleep(0)

    error = ValueError("It is locked")
    for call in (lambda: Shed().open(error), lambda: list(Shed.drip(error))):
        with pytest.raises(ValueError, match="locked") as raised:
            call()
        assert raised.value is error
    with pytest.raises(asyncio.CancelledError):
        asyncio.run(cancelled())
    for name, ending in {"pause": GraphInterrupt(), "exit": SystemExit(0)}.items():
        with pytest.raises(type(ending)), organism.step(name):
            raise ending

    spans = spans_of(tenant, organism)
    assert {name: (span["status"], span["statusMessage"]) for name, span in spans.items()} == {
        **dict.fromkeys(["open", "drip"], ("ERROR", "ValueError: It is locked")),
        "cancelled": ("ERROR", "CancelledError"),
        "pause": ("WAITING", None),
        "exit": ("OK", None),
    }
    assert spans["open"]["input"] == '{"error":"It is locked"}'


def tracer_of(sampler):
    return TracerProvider(sampler, shutdown_on_exit=False).get_tracer("test")


def ids(span):
    context = span.get_span_context()
    return f"{context.trace_id:032x}", f"{context.span_id:016x}"


def test_steps_join_the_current_opentelemetry_trace_and_leave_it_as_it_is(tenant, organism):
    tracer = tracer_of(ALWAYS_ON)
    with tracer.start_as_current_span("outer") as outer, organism.milestone("joined"):
        assert trace.get_current_span() is outer
        organism.thought("below the step")
        with tracer.start_as_current_span("inner") as inner:
            organism.thought("below the span")
    organism.thought("by name", parent=inner)
    with tracer_of(ALWAYS_OFF).start_as_current_span("unsampled") as unsampled:
        organism.thought("without a parent")

    assert {name: (span["trace"], span["parent"]) for name, span in spans_of(tenant, organism).items()} == {
        "joined": ids(outer),
        "below the step": (ids(outer)[0], "joined"),
        "below the span": ids(inner),
        "by name": ids(inner),
        "without a parent": (ids(unsampled)[0], None),
    }


def test_an_organism_may_adopt_the_spans_that_begin_within_its_steps(connect):
    organism, tracer = Organism("gardener", adopt_spans=True, client=connect()), tracer_of(ALWAYS_ON)

    def parent_of_new_span():
        parent = tracer.start_span("new").parent
        return parent and (f"{parent.trace_id:032x}", f"{parent.span_id:016x}")

    @organism.step
    def stream():
        yield parent_of_new_span() == current_step().ref
        yield parent_of_new_span() == current_step().ref

    with organism.milestone("root") as root:
        assert [(own, parent_of_new_span()) for own in stream()] == [(True, root.ref)] * 2
    assert parent_of_new_span() is None
