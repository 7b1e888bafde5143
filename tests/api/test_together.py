import asyncio

from mindscape.application.together import Together


def test_callers_share_a_read_that_has_not_begun_and_never_an_older_one():
    async def story():
        begun, may_end = [], asyncio.Event()

        async def read(key):
            begun.append(key)
            number = len(begun)
            await may_end.wait()
            return number

        together = Together(read)
        early = [asyncio.create_task(together("a")) for _ in range(3)]
        for _ in range(3):
            await asyncio.sleep(0)
        late = asyncio.create_task(together("a"))
        early.pop(0).cancel()
        may_end.set()
        return await asyncio.gather(*early, late)

    assert asyncio.run(story()) == [1, 1, 2]
