import threading
from concurrent.futures import ThreadPoolExecutor

import redis as client

from tests.support.chat import says, shown
from tests.support.memory import drained
from tests.support.processes import eventually
from tests.support.redis import real_redis
from tests.support.scratch import scratch_folder
from tests.support.server import Server
from tests.support.talk import say, tracks
from tests.support.tenant import Tenant


def test_nodes_share_contexts_drafts_and_interruptions_through_redis_and_outlast_it(tenant, chat):
    with real_redis() as redis, scratch_folder() as one, scratch_folder() as other:
        shared = chat.environment | {
            "MINDSCAPE_DATABASE_URL": tenant.server.database_url,
            "MINDSCAPE_OWNER_TOKEN": tenant.server.token,
            "MINDSCAPE_REDIS_URL": redis.url,
        }
        servers = [Server(home, **shared) for home in (one, other)]
        try:
            here, there = (Tenant(it.start(arguments=["--no-worker"]), tenant.name) for it in servers)
            tenant.command("remember", messages=[{"text": "The canoe is in the boathouse."}])
            drained(tenant)

            def remembers():
                tracks(here, say(here, "Do you remember the canoe?", thread="t"))
                say(there, "So?", thread="t")
                return "episodes" in (shown(chat.requests[-1], "about_the_user") or {})

            assert eventually(remembers)
            with client.Redis.from_url(redis.url) as store:
                [key] = store.keys()
                assert b"episodes" in store.get(key)
                assert b"canoe" not in store.get(key)

            redis.kill()
            assert not remembers()
            assert servers[1].stderr.count("Redis is not answering") == 1
            redis.start()
            assert eventually(remembers)

            held = threading.Event()
            chat.plays(says("Slowly", held))
            with ThreadPoolExecutor() as pool, there.socket() as socket:
                saying = pool.submit(say, here, "Take your time", thread="slow")
                socket.subscribe('subscription { replies(thread: "slow") { text done } }')
                assert socket.until(lambda it: it["text"]) == {"text": "Slowly", "done": False}
                there.ask('mutation { interrupt(thread: "slow") { position } }')
                assert saying.result()["reply"]["ending"] == "INTERRUPTED"
                assert socket.until(lambda it: it["done"])["text"] == "Slowly"
                held.set()
            assert "Traceback" not in servers[0].stderr + servers[1].stderr
        finally:
            for server in servers:
                server.stop()
