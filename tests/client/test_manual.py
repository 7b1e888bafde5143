import re

from tests.client.arrivals import run_agent, spans_of, told
from tests.support.scratch import CHECKOUT


def test_the_manuals_samples_run_one_after_another(tenant):
    pages = [(CHECKOUT / name).read_text() for name in ("client/README.md", "docs/reference/client.md")]
    samples = re.findall(r"(?s)```python\n(.*?)```", "".join(pages))
    result = run_agent(tenant, "-c", "\n".join(samples))
    assert (result.stdout, result.stderr) == ("{'llmCalls': 1, 'toolCalls': 3}\n", "")
    assert {"Prune old notes", "Wake the owner", "Send the briefing"} <= spans_of(tenant).keys()
    assert [each["organism"] for each in told(tenant, "organism.registered")] == ["gardener", "mailer"]
