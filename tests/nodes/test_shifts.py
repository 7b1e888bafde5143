import psycopg

from mindscape.entrypoints.shifts import Shifts
from tests.support.processes import eventually


def test_a_worker_passes_over_what_another_folds_and_comes_back_to_it_unasked(installation):
    with (
        psycopg.connect(installation.url, autocommit=True) as one,
        psycopg.connect(installation.url, autocommit=True) as other,
    ):
        second, meanwhile = Shifts(other), []
        Shifts(one).take({"a"}, lambda _: meanwhile.append(second.take({"a", "b"}, lambda _: True)))
        assert meanwhile == [{"b"}]
        assert eventually(lambda: second.take(set(), lambda _: True)) == {"a"}
