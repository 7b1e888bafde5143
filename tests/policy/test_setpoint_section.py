import re
from decimal import Decimal

import pytest

from mindscape.domain.control.drift import Measured, Point, SetpointStatus
from mindscape.domain.control.policy.document import read_draft
from mindscape.domain.control.policy.source import Mistake


@pytest.mark.parametrize(
    "section",
    [
        " pass_at_1 ≥ 0.70, gate_pass_rate ≥ 0.85",
        "\n  - pass_at_1 ≥ 0.70\n  - gate_pass_rate>=85%",
        '\n  pass_at_1: ≥ 0.70\n  gate_pass_rate: ">= 0.85"',
        "\n  pass_at_1: 0.70\n  gate_pass_rate: {target: 0.85}",
        "\n  - pass_at_1: {min: 70%}\n  - {id: gate_pass_rate, target: 0.85}",
        "\n  - {sensor: pass_at_1, min: .7}\n  - gate_pass_rate: 0.85",
    ],
)
def test_every_way_to_write_them_means_the_same(section):
    found = read_draft(f"setpoints:{section}").setpoints
    assert [(each.id, each.sensor_name, each.comparison, each.target) for each in found] == [
        ("pass_at_1", "pass_at_1", ">=", Decimal("0.7")),
        ("gate_pass_rate", "gate_pass_rate", ">=", Decimal("0.85")),
    ]


@pytest.mark.parametrize(
    ("section", "line", "words"),
    [
        ("  pass_at1: 0.7", 2, "Did you mean 'pass_at_1'?"),
        ("  pass_at_1: 70", 2, "from 0 to 1"),
        ("  pass_at_1: high", 2, "not a target"),
        ("  pass_at_1: >= 0.7", 2, "in quotes"),
        ("  pass_at_1:", 2, "not empty"),
        ("  - pass_at_1", 2, "such as pass_at_1 >= 0.70"),
        ("  -", 2, "needs the key 'sensor'"),
        ("  - pass_at_1 > 0.5\n  - pass_at_1 < 0.9", 3, "used on line 2"),
        ("  pass_at_1:\n    min: 0.5\n    max: 0.9", 4, "exactly one"),
        ("  pass_at_1:\n    min: <= 0.5", 3, "takes a number"),
        ("  pass_at_1:\n    min: 0.5\n    windw: 7d", 4, "Did you mean 'window'?"),
        ("  pass_at_1:\n    min: 0.5\n    window: 90m", 4, "whole number of hours"),
        ("  pass_at_1:\n    min: 0.5\n    window: 91d", 4, "at most 90d"),
        ("  approval_rate:\n    min: 0.5\n    project: shop", 4, "Use: agent, action"),
        ("  coverage:\n    sensor: reported\n    target: 80", 4, "which side"),
        ("  coverage:\n    sensor: reported\n    min: 80%", 4, "plain number"),
        ("  reported: {min: 80}", 2, "which number"),
        ("".join(f"  s{n}: {{sensor: pass_at_1, min: 1}}\n" for n in range(51)), 52, "at most 50"),
    ],
)
def test_a_mistake_names_its_line(section, line, words):
    with pytest.raises(Mistake, match=re.escape(words)) as raised:
        read_draft(f"setpoints:\n{section}")
    assert raised.value.line == line


@pytest.mark.parametrize(
    ("setpoint", "value", "said"),
    [
        ("pass_at_1: 0.7", "0.69996", "69.996%, wanted >= 70%"),
        ("pass_at_1: 0.7", "0.66666", "66.7%, wanted >= 70%"),
        ("cost_per_day: 5", "1234.5678", "$1,234.57, wanted <= $5.00"),
        ("cost_per_call: 0.001", "0.0012345", "$0.00123, wanted <= $0.001"),
    ],
)
def test_a_miss_never_reads_as_its_target(setpoint, value, said):
    [read] = read_draft(f"setpoints:\n  {setpoint}").setpoints
    point = Point(0, Decimal(value), 9, SetpointStatus.MISSED)
    assert said in Measured("default", read, point, point).summary
