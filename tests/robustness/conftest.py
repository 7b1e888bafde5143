from tests.robustness.effort import LONG, remarks, tally


def pytest_terminal_summary(terminalreporter):
    if LONG:
        terminalreporter.section("tried")
        for line in (*remarks, *(f"{number:>9,} {subject}" for subject, number in tally.items())):
            terminalreporter.line(line)
