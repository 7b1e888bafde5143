from concurrent.futures import ThreadPoolExecutor

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from mindscape.entrypoints.http.site import Site
from mindscape.graphql.schema import schema
from mindscape.settings import Settings
from tests.support.fixtures import serving
from tests.support.otlp import agent, export, span
from tests.support.tenant import Socket, Tenant

EVERYONE = {"OWNER", "APPROVER", "VIEWER", "AGENT"}
READERS = EVERYONE - {"AGENT"}

OPERATIONS = {
    "query mind": ("{ beganAt }", READERS),
    "query status": ("{ head }", EVERYONE),
    "query viewer": ("{ role }", EVERYONE),
    "query workspaces": ("{ name }", EVERYONE),
    "query garden": ("{ timeZone }", READERS),
    "mutation dream": ("{ position }", {"OWNER"}),
    "query feeds": ("{ name }", {"OWNER"}),
    "query channels": ("{ name }", {"OWNER"}),
    "query speech": ("{ installed }", {"OWNER", "APPROVER", "VIEWER"}),
    "query recordings": ("{ id }", {"OWNER"}),
    "query recording": ('(id: "x") { id }', {"OWNER"}),
    "query speakers": ('(conversation: "x") { name }', {"OWNER"}),
    "mutation nameSpeaker": ('(input: {conversation: "x", speaker: "x", name: "y"}) { position }', {"OWNER"}),
    "mutation connectChannel": ("(input: {kind: FEED}) { position }", set()),
    "mutation disconnectChannel": ('(input: {name: "x"}) { position }', {"OWNER"}),
    "query mails": ("{ id }", {"OWNER"}),
    "query mail": ("(id: 1) { id }", {"OWNER"}),
    "mutation draftMailReply": ("(input: {id: 1}) { position }", {"OWNER"}),
    "mutation editMailReply": ('(input: {id: 1, body: "x"}) { position }', {"OWNER"}),
    "mutation sendMailReply": ('(input: {id: 1, body: "x"}) { position }', {"OWNER"}),
    "mutation dismissMail": ("(input: {id: 1}) { position }", {"OWNER"}),
    "query meditating": ("{ running }", READERS),
    "mutation meditate": ("{ position }", {"OWNER"}),
    "mutation giveFeedback": ('(input: {agent: "", helpful: true}) { position }', {"OWNER", "APPROVER"}),
    "mutation decideProposal": ('(input: {id: "1", approve: true}) { position }', {"OWNER"}),
    "mutation revertProposal": ('(input: {id: "1"}) { position }', {"OWNER"}),
    "mutation raiseLesson": ('(input: {id: "1", rung: NOTE}) { position }', {"OWNER"}),
    "query guidance": ('(agent: "x") { version }', EVERYONE),
    "mutation useSkill": ('(input: {agent: "x", name: "x"}) { position }', {"OWNER", "AGENT"}),
    "mutation setTimeZone": ("(input: {}) { position }", {"OWNER"}),
    "query backups": ("{ count }", {"OWNER"}),
    "query tokens": ("{ name }", {"OWNER"}),
    "query nightlyVault": ("{ path }", {"OWNER"}),
    "mutation setNightlyVault": ('(input: {path: "x"}) { position }', set()),
    "query watchedFolders": ("{ path }", {"OWNER"}),
    "mutation watchFolder": ('(input: {path: "x"}) { position }', set()),
    "mutation unwatchFolder": ('(input: {path: "x"}) { position }', {"OWNER"}),
    "mutation createToken": ('(input: {name: "x", role: OWNER}) { position }', {"OWNER"}),
    "mutation revokeToken": ('(input: {name: "x"}) { position }', {"OWNER"}),
    "mutation setPrice": ('(input: {model: "m", input: 1, output: 1}) { position }', {"OWNER"}),
    "mutation skipEvent": ('(input: {projection: "traces"}) { position }', {"OWNER"}),
    "mutation createWorkspace": ('(input: {name: "x"}) { position }', set()),
    "mutation registerOrganism": ('(input: {name: "x"}) { position }', {"OWNER", "AGENT"}),
    "mutation report": ('(input: {organism: "x"}) { position }', {"OWNER", "AGENT"}),
    "mutation sendOverride": ('(input: {organism: "x", kind: APPROVE}) { position }', {"OWNER", "APPROVER"}),
    "mutation acknowledgeOverride": ('(input: {id: 1, organism: "x"}) { position }', {"OWNER", "AGENT"}),
    "mutation answerOverride": ("(input: {id: 1, done: true}) { position }", {"OWNER", "AGENT"}),
    "subscription overrides": ('(organism: "x") { paused }', {"OWNER", "AGENT"}),
    "mutation remember": ("(input: {messages: []}) { position }", {"OWNER", "AGENT"}),
    "mutation reactivate": ('(input: {keys: ["x"]}) { position }', {"OWNER"}),
    "mutation reclassify": ('(input: {key: "x", sensitivity: OPEN}) { position }', {"OWNER"}),
    "mutation renameEntity": ('(input: {id: "x", name: "x"}) { position }', {"OWNER"}),
    "mutation aliasEntity": ('(input: {id: "x", alias: "x"}) { position }', {"OWNER"}),
    "mutation mergeEntities": ('(input: {id: "x", into: "y"}) { position }', {"OWNER"}),
    "mutation unmergeEntity": ('(input: {id: "x", part: "y"}) { position }', {"OWNER"}),
    "mutation splitEntity": ('(input: {id: "x"}) { position }', {"OWNER"}),
    "mutation pinEntity": ('(input: {id: "x"}) { position }', {"OWNER"}),
    "mutation correctEntity": ('(input: {id: "x"}) { position }', {"OWNER"}),
    "mutation correctFact": ('(input: {id: "x"}) { position }', {"OWNER"}),
    "mutation undoCorrection": ("(input: {correction: 1}) { position }", {"OWNER"}),
    "mutation undoDeed": ('(input: {deed: 1, entity: "x"}) { position }', {"OWNER"}),
    "mutation reprocess": ("(input: {}) { position }", {"OWNER"}),
    "mutation addCard": ('(input: {title: "x"}) { position }', {"OWNER", "AGENT"}),
    "mutation editCard": ("(input: {number: 1}) { position }", {"OWNER", "AGENT"}),
    "mutation moveCard": ("(input: {number: 1}) { position }", {"OWNER", "AGENT"}),
    "mutation noteCard": ('(input: {number: 1, note: "x"}) { position }', {"OWNER", "AGENT"}),
    "mutation claimCard": ("(input: {number: 1}) { position }", {"OWNER", "AGENT"}),
    "mutation claimNextCard": ("(input: {}) { position }", {"OWNER", "AGENT"}),
    "mutation renewCard": ("(input: {number: 1}) { position }", {"OWNER", "AGENT"}),
    "mutation releaseCard": ("(input: {number: 1}) { position }", {"OWNER", "AGENT"}),
    "mutation closeCard": ("(input: {number: 1}) { position }", {"OWNER", "AGENT"}),
    "mutation reopenCard": ("(input: {number: 1}) { position }", {"OWNER", "AGENT"}),
    "mutation deleteCard": ("(input: {number: 1}) { position }", {"OWNER", "AGENT"}),
    "subscription board": ("{ name }", EVERYONE),
    "query erasurePreview": ('(input: {keys: ["x"]}) { messages }', {"OWNER"}),
    "mutation erase": ('(input: {keys: ["x"]}) { position }', {"OWNER"}),
    "query testPolicy": ('(input: {text: "{}"}) { actions }', {"OWNER"}),
    "mutation applyPolicy": ('(input: {text: ""}) { position }', {"OWNER"}),
    "mutation withdrawPolicy": ('(input: {name: "x"}) { position }', {"OWNER"}),
    "mutation reportResult": ('(input: {name: "x"}) { position }', {"OWNER", "AGENT"}),
    "mutation answerNudge": ('(input: {id: "x", answer: DONE}) { position }', {"OWNER"}),
    "mutation markPromise": ('(input: {id: "x"}) { position }', {"OWNER"}),
    "mutation markHabit": ('(input: {id: "x"}) { position }', {"OWNER"}),
    "mutation setNudges": ("(input: {}) { position }", {"OWNER"}),
    "mutation setBriefingHour": ('(input: {hour: "x"}) { position }', {"OWNER"}),
    "query keeping": ("{ retentionDays }", READERS),
    "mutation switchService": ('(input: {service: "x", remember: false}) { position }', {"OWNER"}),
    "mutation setRetention": ("(input: {}) { position }", {"OWNER"}),
    "query action": ('(id: "x") { id }', EVERYONE),
    "mutation requestAction": ('(input: {agent: "x", action: "y"}) { position }', {"OWNER", "AGENT"}),
    "mutation decideAction": ('(input: {id: "x", approve: true}) { position }', {"OWNER", "APPROVER"}),
    "mutation beginAction": ('(id: "x") { position }', {"OWNER", "AGENT"}),
    "mutation reportOutcome": ('(input: {id: "x", succeeded: true}) { position }', {"OWNER", "AGENT"}),
    "mutation withdrawAction": ('(id: "x") { position }', {"OWNER", "AGENT"}),
    "mutation reviewActions": ("(input: {ids: [], endorse: true}) { position }", {"OWNER", "APPROVER"}),
    "mutation decidePromotion": ('(input: {agent: "x", action: "y", tier: T3}) { position }', {"OWNER"}),
    "mutation setTier": ('(input: {agent: "x", action: "y", tier: T3}) { position }', {"OWNER"}),
    "query talk": ("{ model }", READERS),
    "query contextBundle": ("", READERS),
    "mutation say": ('(input: {text: ""}) { position }', READERS),
    "mutation interrupt": ('(thread: "x") { position }', READERS),
    "subscription replies": ('(thread: "") { text }', READERS),
    "mutation setPersona": ("(input: {}) { position }", {"OWNER"}),
    "mutation savePattern": ('(input: {id: "", name: "", description: ""}) { position }', {"OWNER"}),
    "mutation removePattern": ('(input: {id: "x"}) { position }', {"OWNER"}),
    "mutation switchPattern": ('(input: {id: "x", on: true}) { position }', {"OWNER"}),
    "mutation reviewPatternUse": ('(input: {id: "x", confirmed: true}) { position }', {"OWNER"}),
    "mutation submitTurn": ('(input: {text: "", thread: "x"}) { position }', {"OWNER", "AGENT"}),
    "query sharedContext": ('(thread: "x") { settled }', {"OWNER", "AGENT"}),
    "subscription events": ("(after: 0) { position }", READERS),
    "subscription organisms": ("{ name }", READERS),
    "subscription mind": ("{ position }", READERS),
}


def test_each_role_may_run_just_its_operations(tenant):
    roots = (schema._schema.query_type, schema._schema.mutation_type, schema._schema.subscription_type)
    assert {f"{root.name.lower()} {name}" for root in roots for name in root.fields} == OPERATIONS.keys()
    for role in EVERYONE:
        token = tenant.token(role)
        for operation, (selection, allowed) in OPERATIONS.items():
            kind, name = operation.split()
            with tenant.socket(token) as socket:
                payload = socket.subscribe(f"{kind} {{ {name} {selection} }}").receive()["payload"]
            codes = [error["extensions"]["code"] for error in payload.get("errors", [])]
            # That one is silent until somebody asks, so it is given a name that it refuses.
            granted = ["BAD_INPUT"] if name == "replies" else []
            assert codes == (granted if role in allowed else ["FORBIDDEN"]), (role, operation)
        recorded = tenant.post({}, Authorization=f"Bearer {token}")
        assert recorded.status_code == (200 if role in ("OWNER", "AGENT") else 403)


@pytest.mark.parametrize(
    "header", [None, "Bearer", "Bearer wrong", "Basic abc", "Bearer mst_default_" + "0" * 64]
)
def test_a_401_says_where_to_get_a_token(tenant, header):
    headers = {"Authorization": header} if header else {}
    response = tenant.http.post("/graphql", json={"query": "{ __typename }"}, headers=headers)
    assert (response.status_code, response.headers["WWW-Authenticate"]) == (401, "Bearer")
    assert "mindscape token create" in response.json()["errors"][0]["message"]
    with pytest.raises(ConnectionClosed, match="4403"):
        Socket(tenant.server.url, {"authorization": header})


def test_a_token_opens_its_own_workspace_and_no_other(tenant):
    other, token = Tenant(tenant.server), tenant.token("OWNER")
    other.send(span(1))
    assert tenant.ask(
        "{ viewer { name workspace } workspaces { name } mind { usage { spans } } }", token=token
    ) == {
        "viewer": {"name": "token:OWNER", "workspace": tenant.name},
        "workspaces": [{"name": tenant.name}],
        "mind": {"usage": {"spans": 0}},
    }
    assert other.post(export(span(2)), Authorization=f"Bearer {token}").status_code == 403
    assert other.execute("{ status { head } }", token.replace(tenant.name, other.name)).status_code == 401
    assert tenant.server.graphql("{ viewer { workspace } }")["data"]["viewer"]["workspace"] == "default"


def test_a_revoked_token_stops_working_at_once_and_no_secret_is_in_the_log(tenant):
    token = tenant.token("VIEWER", "dashboard")
    assert tenant.command("revokeToken", name="dashboard")["errors"] == []
    assert "revoked" in tenant.error("{ status { head } }", token=token)["message"]
    assert token[-64:] not in str(tenant.mind("events { nodes { payload label body } }"))


def test_of_racing_requests_for_one_token_name_one_wins(tenant):
    with ThreadPoolExecutor(8) as threads:
        same = list(threads.map(lambda _: tenant.token("VIEWER", "same"), range(8)))
        distinct = list(threads.map(lambda number: tenant.token("VIEWER", f"own {number}"), range(8)))
    assert len([token for token in same if token]) == 1
    assert all(distinct)


def test_a_token_bound_to_an_agent_cannot_record_as_another(tenant):
    token = tenant.token("AGENT", agent="ada")
    tenant.post(export(span(1, agent("someone else"))), Authorization=f"Bearer {token}")
    tenant.settle()
    assert tenant.spans("agent") == [{"agent": "ada"}]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:1"}, 200),
        ({"X_Forwarded_For": "127.0.0.1"}, 401),
        ({"Forwarded": "for=127.0.0.1"}, 401),
        ({"Host": "rebound.example"}, 403),
        ({"Origin": "https://elsewhere.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
    ids=str,
)
def test_only_a_process_on_this_machine_may_send_traces_without_a_token(tenant, headers, status):
    assert tenant.post(export(span(1)), Authorization=None, **headers).status_code == status


def test_a_server_on_every_address_takes_nothing_without_a_token():
    assert not Site(Settings(host="0.0.0.0")).takes_without_token({"host": "localhost:4318"})


def test_a_socket_from_another_origin_is_refused(tenant):
    with pytest.raises(InvalidStatus, match="403"):
        tenant.socket(origin="https://elsewhere.example")
    with tenant.socket(origin=tenant.server.url) as socket:
        assert socket.subscribe("{ status { head } }").next() == {"head": 1}


def test_a_public_url_admits_its_host_and_ends_tokenless_ingest_and_more_origins_can_be_allowed(postgres_url):
    public, allowed = "https://mind.example", "https://board.example"
    with serving(postgres_url, MINDSCAPE_PUBLIC_URL=public, MINDSCAPE_ALLOWED_ORIGINS=allowed) as server:
        tenant = Tenant(server)
        assert tenant.post({}, Host="mind.example", Origin=public).status_code == 200
        assert tenant.post({}, Authorization=None).status_code == 401
        assert tenant.post({}, Origin=allowed).headers["Access-Control-Allow-Origin"] == allowed
        asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization"}
        assert tenant.http.options("/graphql", headers={"Origin": allowed} | asking).status_code == 204
        with tenant.socket(origin=allowed) as socket:
            assert socket.subscribe("{ status { head } }").next() == {"head": 1}
