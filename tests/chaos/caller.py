"""Requests as a careful client makes them."""

import time

import httpx

from tests.support.server import PATIENCE, PLAIN

_RECOVERY = 90


class UnansweredError(Exception):
    """It may have been done or not."""


class Caller:
    def __init__(self, rig, ledger):
        self._ledger, self.waiting = ledger, False
        headers = {"Authorization": f"Bearer {rig.token}"}
        self._http = httpx.Client(base_url=rig.url, headers=headers, timeout=PATIENCE, **PLAIN)

    def post(self, path, body):
        self.waiting = True
        try:
            response = self._http.post(path, json=body)
        except httpx.TransportError as error:
            raise UnansweredError(repr(error)) from None
        finally:
            self.waiting = False
        if response.status_code != 200:
            self._refused(response.status_code == 503, f"{path} got {response.status_code}: {response.text}")
        return response

    def ask(self, query, **variables):
        answer = self.post("/graphql", {"query": query, "variables": variables}).json()
        for error in answer.get("errors", ()):
            self._refused(error.get("extensions") == {"code": "UNAVAILABLE"}, f"{query[:80]} got {error}")
        return answer["data"]

    def command(self, name, fields="", /, unless=None, **input):
        """A refusal is a surprise `unless` it has those words."""
        selection = f"{{ position errors {{ message }} {fields} }}"
        query = f"mutation($input: {name[0].upper()}{name[1:]}Input!) {{ {name}(input: $input) {selection} }}"
        receipt = self.ask(query, input=input)[name]
        for error in receipt["errors"]:
            is_expected = unless and unless in error["message"]
            assert is_expected, f"{name} was refused: {error['message']}"
        return receipt

    def insist(self, request, *arguments, **options):
        """Sends it again until it is answered."""
        deadline, pause = time.monotonic() + _RECOVERY, 0.05
        while True:
            try:
                return request(*arguments, **options)
            except UnansweredError as error:
                if time.monotonic() > deadline:
                    raise AssertionError(f"The product did not recover: {error}") from None
                self._ledger.resends += 1
                time.sleep(pause := min(1.5 * pause, 0.3))

    def _refused(self, may_retry, words):
        raise (UnansweredError if may_retry else AssertionError)(words)
