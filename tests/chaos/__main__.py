"""Breaks the real product under load, and checks that it is whole afterwards: `make chaos`."""

import argparse
import secrets
import signal
import sys
import tempfile
import time
from pathlib import Path

from tests.chaos.disk import enter_a_namespace


def tell(number, round, hit, seconds):
    what = f"{round.fault:10} {round.delay:.2f} s into {round.occasion:12}"
    print(f"{number:4} {what} {seconds:4.1f} s  {' '.join(hit.during)}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=200)
    parser.add_argument("--seed", type=int, help="by default a new one")
    parser.add_argument("--ledger", type=Path, help="a file for all that was seen, as JSON")
    options, obstacle = parser.parse_args(), enter_a_namespace()

    # Only now, since entering the namespace starts the program again.
    import msgspec

    from tests.chaos.checks import failures
    from tests.chaos.ledger import Ledger
    from tests.chaos.report import report
    from tests.chaos.schedule import schedule
    from tests.chaos.trial import Trial

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    seed = secrets.randbelow(10**6) if options.seed is None else options.seed
    print(f"make chaos ROUNDS={options.rounds} SEED={seed}", flush=True)
    ledger, began, passed = Ledger(), time.monotonic(), False
    trial = Trial(seed, schedule(seed, options.rounds), ledger, obstacle)
    try:
        trial.run(tell)
        print("", *report(ledger), sep="\n")
        passed = not failures(ledger)
        if options.ledger:
            options.ledger.write_bytes(msgspec.json.encode(ledger))
    finally:
        outcome = "passed" if passed else "FAILED"
        print(f"\nSeed {seed}, {len(ledger.hits)} rounds, {time.monotonic() - began:.0f} s: {outcome}.")
        if not passed:
            with tempfile.NamedTemporaryFile("w", prefix="chaos-", suffix=".log", delete=False) as file:
                file.writelines(f"== mindscape {name}\n{text}" for name, text in trial.logs if text)
                file.writelines(f"== {words}\n" for words in ledger.surprises)
            print(f"The product's logs are in {file.name}.")
    return int(not passed)


if __name__ == "__main__":
    sys.exit(main())
